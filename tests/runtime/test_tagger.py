import pickle
import random
import re
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nerkit
from nerkit.crf.stretches import STRETCH
from nerkit.documents import Document, Sentence
from nerkit.models.bilstm import engine
from nerkit.runtime import parts


@pytest.fixture(scope="module")
def tagger(english):
    return nerkit.load(english)


@pytest.fixture(scope="module")
def texts(sample):
    blocks = (sample / "en-train.conll").read_text("utf-8").split("\n\n")
    return [" ".join(row.split()[0] for row in block.splitlines() if row) for block in blocks]


def places(entities):
    return [(entity.start, entity.end) for entity in entities]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hi \u200c Dana Reyes lives in Oslo.", [(5, 15), (25, 29)]),
        ("We met Dana\nReyes.", [(7, 17)]),
        ("  Oslo is cold.   Oslo is far.", [(2, 6), (18, 22)]),
        ("\u3000王明在北京工作。", [(1, 3), (4, 6)]),
        ("", []),
        (" \n ", []),
    ],
)
def test_offsets_count_the_code_points_of_the_text_as_given(text, expected):
    entities = nerkit.load()(text)
    assert places(entities) == expected
    assert [entity.text for entity in entities] == [text[start:end] for start, end in expected]


@pytest.mark.parametrize(
    "marked",
    [
        "Attendees:\n[Jane Porter]\n[Tom Reed]\n[Mia Wong]\n",
        "Best regards,\r\n[Tom Reed]\r\n[Norvex Ltd]\r\n",
        "[Jane Porter]\t[Tom Reed]",
        "参会人员：[张伟] [李娜] [王强]",
        "Yesterday [Angela\nMerkel] visited [France].",
        "She joined [Johnson &amp; Johnson] with [Sean O&#39;Brien].",
        "[Jos&eacute; Garc&iacute;a] left &quot;[Microsoft]&quot;.",
        "Ask [Jane&nbsp;Porter] about it.",
        "Thanks,\\n[Tom Reed]",
        "We use [Oracle]™ daily.",
        "[Microsoft]® and [Google]℠ sued.",
        "[Lena Fischer]1, [Raj Patel]2 and [Mia Wong]3 wrote it.",
        "We chose plan B. [Laura Finch] objected.",
    ],
)
def test_names_are_whole_and_take_in_nothing_around_them(marked):
    found = nerkit.load()(re.sub(r"[][]", "", marked))
    assert [entity.text for entity in found] == re.findall(r"\[([^]]+)]", marked)


@pytest.mark.parametrize("missing", [None, float("nan"), np.float32("nan")])
def test_a_missing_value_has_no_entities(missing):
    tagger = nerkit.load()
    assert list(map(places, tagger.stream(["In Oslo", missing, "Oslo"]))) == [[(3, 7)], [], [(0, 4)]]
    assert tagger(missing) == []


@pytest.mark.parametrize(
    ("texts", "cause"),
    [(["Oslo", b"Oslo"], "item 1.*bytes; decode"), ([3], "item 0.*int"), ("Oslo", "many texts")],
)
def test_what_is_not_text_is_refused_with_its_place(texts, cause):
    with pytest.raises(nerkit.NerkitError, match=cause):
        list(nerkit.load().stream(texts))


def test_an_entity_without_end_is_cut_so_that_the_parts_of_a_text_stay_small():
    (document,) = nerkit.load().analyse(["尔斯基" * 25_000], scores=False)
    assert sum(len(sentence.tokens) for sentence in document.sentences) == 75_000
    assert max(len(sentence.tokens) for sentence in document.sentences) <= parts.PART_CHARACTERS
    assert max(len(entity.text) for entity in document.entities()) <= 4 * STRETCH


def test_a_word_with_endless_marks_is_one_token():
    word = "a" + "\u0301\u0323" * 100_000
    (document,) = nerkit.load().analyse([f"{word} in Oslo"])
    assert [token for one in document.sentences for token in one.tokens] == [word, "in", "Oslo"]


def test_latin_words_in_chinese_keep_their_spaces_and_their_width(chinese):
    tagger = nerkit.load(chinese)
    assert any("Acme Labs" in entity.text for entity in tagger("李华在Acme Labs北京分部工作"))
    assert [entity[:4] for entity in tagger("运５㎏货到ＡＢＣ公司")] == [(5, 10, "ORG", "ＡＢＣ公司")]


@given(st.text(st.characters(), max_size=60))
@settings(derandomize=True, deadline=None, max_examples=150)
def test_any_unicode_is_tagged_with_nothing_lost(text):
    (document,) = nerkit.load().analyse([text])
    assert "".join(token for sentence in document.sentences for token in sentence.tokens) == "".join(
        text.split()
    )
    assert all(
        entity.text == entity.text.strip() != "" and 0 <= entity.score <= 1 for entity in document.entities()
    )


@pytest.mark.parametrize("model", ["english", "en", "zh"])
def test_a_text_gets_the_same_result_in_any_batch_and_on_any_threads(english, texts, model):
    model = english if model == "english" else model
    texts = ["Al left", "so " * 59 + "x" * 80, "王明在北京大学工作。", *texts[:60]]
    alone = [nerkit.load(model)(texts[0]), *map(nerkit.load(model), texts[1:])]
    order = random.Random(0).choices(range(len(texts)), k=3000)
    for threads in (1, 3):
        found = nerkit.load(model, threads=threads).stream(texts[number] for number in order)
        for number, entities in zip(order, found, strict=True):
            assert [entity[:4] for entity in entities] == [entity[:4] for entity in alone[number]]
            assert [entity.score for entity in entities] == pytest.approx(
                [e.score for e in alone[number]], abs=1e-4
            )


def test_long_and_short_sentences_all_come_back_in_order():
    sentences = [["Oslo", "is", "cold"], ["we", "met", "Dana", "Reyes", "and"] * 60, ["Oslo", "is", "far"]]
    (document,) = nerkit.load("en").predict([Document([Sentence(tokens) for tokens in sentences])])
    assert [sentence.tokens for sentence in document.sentences] == sentences
    assert [len(sentence.spans) for sentence in document.sentences] == [1, 60, 1]


@pytest.mark.parametrize(
    "before", [20_000, *(parts.PART_CHARACTERS // 4 + shift for shift in (-130, -129, -66, -65, -64, -2, -1))]
)
def test_a_name_is_found_wherever_it_stands_in_an_endless_sentence(before):
    text = "and " * before + "Dana Reyes" + " went out to buy some bread and" * (before % 10)
    assert places(nerkit.load()(text)) == [(4 * before, 4 * before + 10)]


@pytest.mark.parametrize("piece", ["Dana met Al in Oslo. ", "and ", "x", " ", "Dana Reyes "])
def test_a_text_that_is_cut_into_parts_loses_no_character(tagger, piece, monkeypatch):
    text = piece * (130_000 // len(piece))
    (document,) = tagger.analyse([text])
    tokens = [
        pair
        for sentence in document.sentences
        for pair in zip(sentence.offsets, sentence.tokens, strict=True)
    ]
    assert "".join(token for _, token in tokens) == text.replace(" ", "")
    assert all(text.startswith(token, offset) for offset, token in tokens)
    assert tagger(text) == document.entities()


@pytest.mark.parametrize("piece", ["We met Dana Reyes in Oslo. ", "we met Dana Reyes in Oslo and "])
@pytest.mark.parametrize("threads", [1, 2])
def test_every_name_of_a_long_text_is_found_once(piece, threads, monkeypatch):
    monkeypatch.setattr(parts, "PART_CHARACTERS", 4000)
    monkeypatch.setattr(nerkit.runtime.tagger, "_WORTH_THREADS", 0)
    found = nerkit.load("en", threads=threads)(text := piece * 2400)
    assert places(found) == [match.span() for match in re.finditer("Dana Reyes|Oslo", text)]


def test_endless_new_words_do_not_pile_up(english, monkeypatch):
    monkeypatch.setattr(engine, "_CACHE_BYTES", 1)
    tagger, expected = nerkit.load(english, threads=1), nerkit.load(english)("id0 met Dana Reyes")[-1]

    def held_after(numbers):
        for entities in tagger.stream(f"id{number} met Dana Reyes" for number in numbers):
            assert entities[-1].text == expected.text
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        first, later = held_after(range(4000)), held_after(range(4000, 24_000))
    finally:
        tracemalloc.stop()
    assert later - first < 400_000


def test_a_tagger_can_be_pickled_and_shared_by_threads(english, texts):
    expected = list(map(nerkit.load(english, rules="numbers"), texts))
    travelled = pickle.loads(pickle.dumps(nerkit.load(english, rules="numbers")))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(travelled, texts)) == expected


def test_min_score_leaves_out_just_the_doubtful(tagger, english, texts):
    everything = [entity for text in texts for entity in tagger(text.upper())]
    sure = [
        entity
        for entities in nerkit.load(english, min_score=0.8).stream(map(str.upper, texts))
        for entity in entities
    ]
    assert places(sure) == places(entity for entity in everything if entity.score >= 0.8)
    assert 0 < len(sure) < len(everything)


def test_the_model_tags_around_a_rule_even_one_with_a_new_label(tmp_path):
    (tmp_path / "rules.tsv").write_text("Reyes\tORG\tQ1\nOslo\tCITY\n")
    found = nerkit.load("en", rules=[tmp_path / "rules.tsv", "numbers"])(
        "Dana Reyes left Oslo for Paris on 3 May 2020."
    )
    assert [(entity.text, entity.label, entity.id) for entity in found if entity.text != "Dana"] == [
        ("Reyes", "ORG", "Q1"),
        ("Oslo", "CITY", None),
        ("Paris", "LOC", None),
        ("3 May 2020", "DATE", None),
    ]
