import dataclasses
import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nerkit.documents import Sentence, sentences_of
from nerkit.text.tokenizer import Tokenizer

PIECES = [
    *"aZn t3.,!?'\"@#-_&:/)[]\n\r。！”’…王か\u0301\u200d\ufe0f\u3000\u2028\x00\x1c\ud800😀Ａ５",
    *["Mr.", "Inc.", "U.S.", " The ", "n't", "'s", "http://", "www.", ".com", "\n\n", "[1]", "No. "],
]
texts = st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
tokenizers = st.builds(Tokenizer, st.sampled_from(["word", "character"]), *[st.booleans()] * 4)


def spaced(text, **options):
    """The text with a space between tokens and a bar between sentences."""
    (document,) = Tokenizer(**options).split([text])
    return " | ".join(" ".join(sentence.tokens) for sentence in document.sentences)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(tokenizers, st.lists(texts, max_size=4))
def test_each_visible_character_is_in_one_token_at_its_offset_whatever_the_batch(tokenizer, batch):
    for text, document in zip(batch, tokenizer.split(batch), strict=True):
        covered = []
        for sentence in document.sentences:
            assert sentence.tokens
            for offset, token in zip(sentence.offsets, sentence.tokens, strict=True):
                assert text[offset : offset + len(token)] == token
                covered += range(offset, offset + len(token))
        assert covered == [place for place, character in enumerate(text) if not character.isspace()]
        assert [document] == tokenizer.split([text])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Hi \u200c Dana Reyes lives in Oslo.", [(5, 15), (25, 29)]),
        ("We met Dana\nReyes.", [(7, 17)]),
        ("  Oslo is cold.   Oslo is far.", [(2, 6), (18, 22)]),
        ("\u3000王明在北京工作。", [(1, 3), (4, 6)]),
        ("李华在Acme Labs北京分部工作", [(3, 12), (12, 14)]),
        ("运５㎏货到ＡＢＣ公司", [(5, 10)]),
        ("❤️Oslo\u200b and “Bergen”—twice", [(2, 6), (13, 19)]),
    ],
)
@pytest.mark.parametrize("unit", ["word", "character"])
def test_names_lie_on_the_token_edges_of_one_sentence(text, names, unit):
    (document,) = Tokenizer(unit).split([text])
    for start, end in names:
        (sentence,) = [sentence for sentence in document.sentences if start in sentence.offsets]
        assert end in [at + len(token) for at, token in zip(sentence.offsets, sentence.tokens, strict=True)]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Mr. J. R. O'Brien's dog didn't bark", "Mr. J. R. O'Brien 's dog did n't bark"),
        ("We’re at AT&T Inc., in the U.S.", "We ’re at AT&T Inc. , in the U.S."),
        ("a Ph.D. (No. 5) said no.", "a Ph.D. ( No. 5 ) said no ."),
        ("$1,200.50, 5%, 3pm, 9:30 a.m., 1/2", "$ 1,200.50 , 5 % , 3pm , 9:30 a.m. , 1/2"),
        (
            "see https://a.org/b?c=1, or (jo.li@acme.com).",
            "see https://a.org/b?c=1 , or ( jo.li@acme.com ) .",
        ),
        ("@dana_r: #Oslo... wow!!", "@dana_r : #Oslo ... wow !!"),
        ("Oslo-based and/or Oslo,Bergen", "Oslo - based and / or Oslo , Bergen"),
        ("東京タワーへ行くＡＢＣ３．５", "東 京 タ ワ ー へ 行 く ＡＢＣ３．５"),
        ("नमस्ते दिल्ली, Привет", "नमस्ते दिल्ली , Привет"),
        ("hi👩🏽\u200d🚀Dana", "hi 👩🏽\u200d🚀 Dana"),
        (unicodedata.normalize("NFD", "Zoë Núñez, がん"), unicodedata.normalize("NFD", "Zoë Núñez , が ん")),
    ],
)
def test_words_are_split_as_corpora_split_them(text, tokens):
    assert spaced(text) == tokens


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("one\ntwo\r\n \r\nthree", "one two | three"),
        ("Guests\r\nAnna Berg\r\nTom Reed", "Guests | Anna Berg | Tom Reed"),
        ("She joined the Bank of\nAmerica", "She joined the Bank of America"),
        ("Anna Berg\tOslo    Norway", "Anna Berg | Oslo | Norway"),
        ("张伟 李娜", "张 伟 | 李 娜"),
        ("他 在 北京 工作 。", "他 在 北 京 工 作 。"),
        ("Take vitamin C. Anna did", "Take vitamin C . | Anna did"),
        ('"Go!" he said. "Why?" She left.', '" Go ! " he said . | " Why ? " | She left .'),
        ("Dr. He met Acme Inc. Chairman Li.", "Dr. He met Acme Inc. Chairman Li ."),
        ("in the U.S. The end", "in the U.S. | The end"),
        ("John F. Kennedy had plan B. It failed", "John F. Kennedy had plan B . | It failed"),
        ("It fell.[3] Oslo grew", "It fell . [ 3 ] | Oslo grew"),
        ("is it far? oslo is near", "is it far ? | oslo is near"),
        ("他说：“好！”走了。对", "他 说 ： “ 好 ！ ” | 走 了 。 | 对"),
    ],
)
def test_sentences_end_where_a_reader_ends_them(text, sentences):
    assert spaced(text) == sentences


def test_the_character_unit_splits_words_but_knows_abbreviations():
    assert spaced("Mr. Li到。e\u0301", unit="character") == "M r . L i 到 。 | e \u0301"


@pytest.mark.parametrize(
    "piece", ["a", "a ", ".", ".…", ". ", "\n ", "a.", "a@", "a-", "'", "www.!", "。", "1,"]
)
def test_long_repeats_come_through_whole(piece):
    text = piece * 50_000
    tokens = [token for sentence in sentences_of(Tokenizer().split([text])) for token in sentence.tokens]
    assert "".join(tokens) == "".join(text.split())


SAMPLE = ["Dana's well-known firm isn't in Oslo - it can't be, says @dana #news"] * 20


@pytest.mark.parametrize(
    "tokenizer",
    [
        Tokenizer(),
        Tokenizer("character"),
        Tokenizer(keep_handles=False),
        Tokenizer(split_clitics=False),
        Tokenizer(keep_hyphens=True, split_negation=False),
    ],
)
def test_like_recovers_the_tokeniser_from_its_output_and_survives_json(tokenizer):
    learnt = Tokenizer.like(sentences_of(tokenizer.split(SAMPLE)))
    assert Tokenizer(**json.loads(json.dumps(dataclasses.asdict(learnt)))) == tokenizer


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", Tokenizer()),
        ("I am a cat", Tokenizer()),
        ("an Oslo-based firm", Tokenizer(keep_hyphens=True)),
        ("王明 在 北京 的 Acme 工作 。", Tokenizer("character")),
    ],
)
def test_like_reads_column_tokens(line, expected):
    assert Tokenizer.like([Sentence(line.split())]) == expected
