"""Writing then reading changes nothing, offsets are exact, and no damage to a file causes a crash."""

import csv
import io
import json
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nerkit.documents import Document, Entity, Sentence, Span, layers, outside_in, sentences_of
from nerkit.errors import NerkitError
from nerkit.formats.columns.writer import conll_file, conll_text, tag_columns
from nerkit.formats.json.writer import jsonl_file
from nerkit.formats.reading import read_corpus, read_gold_and_predicted, read_predictions, read_stream
from nerkit.text.offsets import with_text
from nerkit.text.placement import annotate
from nerkit.text.tokenizer import Tokenizer

quick = settings(derandomize=True, max_examples=60, deadline=None)

AWKWARD = [
    "#",
    "#tag",
    "# a = b",
    "O",
    "B-PER",
    "?",
    "1",
    "New York",
    "\u3000",
    "\u2028",
    '"',
    ",",
    "{",
    "王",
    "_",
]
tokens = st.sampled_from(AWKWARD) | st.text(
    st.characters(categories=["L", "M", "N", "P", "S"]), min_size=1, max_size=4
)
labels = st.sampled_from(["PER", "地名", "home-city", "Job Title"])


@st.composite
def sentences(draw, depth):
    words = draw(st.lists(tokens, min_size=1, max_size=6))
    edges = st.integers(0, len(words))
    drawn = draw(st.lists(st.tuples(edges, edges, labels), max_size=4, unique=True))
    nested = layers(outside_in(Span(*span) for span in drawn if span[0] < span[1]))[0]
    spans = outside_in(span for layer in nested[:depth] for span in layer)
    free = [i for i in range(len(words)) if not any(span.start <= i < span.end for span in spans)]
    return Sentence(words, spans, unknown=[i for i in free if draw(st.integers(0, 9)) == 9])


def corpora(depth, longest=3):
    declared = st.none() | st.frozensets(labels, min_size=1)
    document = st.builds(
        Document, st.lists(sentences(depth), min_size=1, max_size=longest), annotates=declared
    )
    return st.lists(document, min_size=1, max_size=3)


def content(documents):
    return [
        (document.annotates, [(one.tokens, one.spans, list(one.unknown)) for one in document.sentences])
        for document in documents
    ]


@quick
@given(corpora(depth=3), st.sampled_from(["bio", "iob1", "bioes", "bilou", "bmes"]))
def test_conll_reads_back(read, documents, scheme):
    assert content(read("".join(conll_file(documents, scheme=scheme))).documents) == content(documents)


@quick
@given(corpora(depth=3))
def test_jsonl_reads_back(read, documents):
    assert content(read("".join(jsonl_file(documents))).documents) == content(documents)


@quick
@given(corpora(depth=1, longest=1), st.sampled_from(["lists", "conllu", ",", ";"]))
def test_other_tools_formats_read_back(read, documents, form):
    pairs = [(one.tokens, tag_columns(one, "entities")[0]) for one in sentences_of(documents)]
    text = io.StringIO()
    csv.writer(text, delimiter=form if len(form) == 1 else ",").writerows(
        [
            ("sentence", "word", "tag"),
            *((n, *row) for n, pair in enumerate(pairs) for row in zip(*pair, strict=True)),
        ]
    )
    blocks = [enumerate(zip(*pair, strict=True), 1) for pair in pairs]
    conllu = "\n".join(
        "".join("\t".join([str(i), word, *"_" * 7, f"ne={tag}\n"]) for i, (word, tag) in rows)
        for rows in blocks
    )
    written = {"lists": [{"tokens": words, "tags": tags} for words, tags in pairs], "conllu": conllu}
    corpus = read(written.get(form, text.getvalue()), tag_columns=("ne",) * (form == "conllu"))
    assert [rest for _, rest in content(corpus.documents)] == [rest for _, rest in content(documents)]


@st.composite
def entities_in(draw, text):
    visible = [i for i, character in enumerate(text) if not character.isspace()]
    pairs = draw(st.lists(st.tuples(*[st.sampled_from(visible)] * 2), max_size=4)) if visible else []
    return [
        Entity(a, b + 1, "X", text[a : b + 1]) for a, b in sorted({tuple(sorted(pair)) for pair in pairs})
    ]


texts = st.lists(st.text(max_size=5) | st.sampled_from([". A", "\n\n", " ", "😀", "e\u0301", "王。"])).map(
    "".join
)


@quick
@given(texts, st.data())
def test_any_span_of_any_text_keeps_its_offsets(read, text, data):
    entities = data.draw(entities_in(text))
    (document,) = read([{"text": text, "entities": [entity[:3] for entity in entities]}]).documents
    assert (document.text, sorted(document.entities())) == (text, entities)
    placed = [pair for one in document.sentences for pair in zip(one.offsets, one.tokens, strict=True)]
    assert all(text.startswith(token, offset) for offset, token in placed)
    assert "".join(token for _, token in placed) == "".join(text.split())
    assert content(read("".join(jsonl_file([document]))).documents) == content([document])


@quick
@given(texts, st.data())
def test_gold_and_predicted_entities_can_share_tokens(text, data):
    first, second = data.draw(entities_in(text)), data.draw(entities_in(text))
    (plain,) = Tokenizer().split([text])
    (gold, _), (predicted, _) = annotate(plain, first, second), annotate(plain, second, first)
    assert [one.tokens for one in gold.sentences] == [one.tokens for one in predicted.sentences]
    assert (sorted(gold.entities()), sorted(predicted.entities())) == (first, second)


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("Al left .", "Al left ."),
        ("在 A B 工 作", "在AB工作"),
        ("李华 在 Acme Labs 工作", "李华在Acme Labs工作"),
    ],
)
def test_tokens_are_joined_as_their_script_is_written(words, text):
    assert with_text(Document([Sentence(words.split())])).text == text


SPAN = {"start": 0, "end": 2, "label": "PER", "text": "Al"}
REGION = {"start": 0, "end": 2, "text": "Al", "labels": ["PER"], "taxonomy": [["A", "B"]]}
SAMPLES = [
    "-DOCSTART- -X- O O\n\n# annotates = PER\nAl NNP B-PER B-PER\nleft VBD O O\n\n# # ? O\n",
    "# layers = 3 4\n1\tFC\tB-ORG\tO\n2\tKöln\tI-ORG\tB-LOC\n\n1\tja\tO\tO\n",
    "# newdoc\n1-2\tAl's"
    + "\t_" * 8
    + "\n1\tAl\t_\tPROPN"
    + "\t_" * 6
    + "\n2\t's\t_\tAUX"
    + "\t_" * 6
    + "\n",
    'Sentence #,Word,Tag\r\n1,Al,B-PER\r\n,",",O\r\n2,"""",O\r\n',
    '{"tokens": ["Al", "left"], "tags": ["B-PER", "O"], "pos": [1, 2]}\n' * 2,
    json.dumps(
        {"text": "Al 😀", "entities": [SPAN], "unknown": [[3, 4]], "token_offsets": [[[0, 2], [3, 4]]]}
    ),
    json.dumps([{"data": {"text": "Al"}, "annotations": [{"result": [{"type": "labels", "value": SPAN}]}]}]),
    '{"text": "😀 Al", "label": [[3, 5, "PER"]], "answer": "accept", "annotates": ["PER"]}\n' * 2,
    '{"text": "王明在", "label": {"PER": {"王明": [[0, 1]]}}}\n',
    json.dumps({"text": "Al", "id": 1, "ner": [REGION], "annotator": 1, "annotation_id": 1}),
    json.dumps({"data": {"a": "Al"}, "annotations": [{"result": [{"to_name": "a", "value": REGION}]}]}),
    "7|t|Al left.\n7|a|Bo too.\n7\t0\t2\tAl\tPER\tQ1\n7\tCID\tQ1\tQ2\n",
    "#FORMAT=WebAnno TSV 3.3\n#T_SP=a.B|c\n\n1-1\t0-4\tAl😀\tX[1]\n1-1.1\t0-2\tAl\tY\n1-2\t5-7\tBo\tX[1]\n",
]
DEBRIS = [*'\t\n\r ,;"#{}[]:-0?\0\ufeff', "", "9", "null", "true", "1e999", "-DOCSTART-", "B-", "\\ud800"]


def streamed(path, format):
    inputs = [one for batch in read_stream(path, format=format).batches for one in batch]
    return [one.content for one in inputs if isinstance(one.content, Document)]


def mangled(sample, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(sample) + 1)
        sample = (
            sample[:start] + chance.choice(DEBRIS) + sample[start + chance.choice([0, 1, 1, 3, 12, 200]) :]
        )
    return sample


def retyped(value, chance):
    """A JSON value in which some parts have other types."""
    if chance.random() < 0.12:
        return chance.choice([None, True, -1, 1.5, 10**400, "", "x", [], [[]], [None], {}, {"a": {}}, [{}]])
    if isinstance(value, dict):
        return {key: retyped(inner, chance) for key, inner in value.items()}
    return [retyped(inner, chance) for inner in value] if isinstance(value, list) else value


@pytest.mark.parametrize("sample", SAMPLES, ids=range(len(SAMPLES)))
def test_a_damaged_file_gives_sound_documents_or_a_nerkit_error(saved, read, sample, rounds=150):
    chance, gold = random.Random(0), read(sample)
    readers = [
        lambda path: read_corpus(path).documents,
        lambda path: read_gold_and_predicted(path)[1].documents,
        lambda path: read_predictions(path, gold).documents,
        lambda path: streamed(path, "conll"),
        lambda path: streamed(path, "jsonl"),
        lambda path: streamed(path, "csv"),
        lambda path: streamed(path, None),
    ]
    for turn in range(rounds):
        if turn % 2 and sample[0] in "{[":
            path = saved([retyped(json.loads(line), chance) for line in sample.splitlines()])
        else:
            path = saved(mangled(sample, chance))
        for reader in readers[: None if turn % 3 == 0 else -2]:
            with suppress(NerkitError):
                documents = reader(path)
                for one in sentences_of(documents):
                    assert one.tokens and all(one.tokens)
                    assert all(0 <= span.start < span.end <= len(one.tokens) for span in one.spans)
                assert len(list(jsonl_file(documents))) == len(documents)


def test_plain_rows_hold_the_tags_of_the_outermost_spans():
    rng = random.Random(0)
    for _ in range(300):
        tokens = [f"w{place}" for place in range(rng.randint(1, 7))]
        edges = (sorted(rng.sample(range(len(tokens) + 1), 2)) for _ in range(rng.randrange(4)))
        sentence = Sentence(tokens, outside_in(Span(*pair, rng.choice("AB")) for pair in edges))
        rows = zip(tokens, *tag_columns(sentence, "entities"), strict=True)
        assert conll_text(Document([sentence])) == "".join(f"{a}\t{b}\n" for a, b in rows) + "\n"
