"""The way from raw text through arrays, against the way through documents."""

import io
import json
import random
from pathlib import Path

import numpy as np
import pytest

import nerkit
from nerkit.documents import sentences_of
from nerkit.formats.columns.writer import as_conll, conll_text
from nerkit.formats.json.writer import as_json, jsonl_line, record_of
from nerkit.rules.search_text import SearchText
from nerkit.text import batch
from nerkit.text.batch import Batch, chunks
from nerkit.text.characters import with_spaces
from nerkit.text.tokenizer import Tokenizer
from nerkit.views.outputs.output import Output

NESTED = Path(__file__).parent.parent / "fixtures" / "format-1" / "nested"
PIECES = [
    "Dana Reyes",
    "Oslo",
    "met",
    "in",
    '"Acme"',
    ". The",
    "北京大学",
    "。",
    "\n\n",
    "&nbsp;",
    "\ud800",
    "5%",
]
TOKENIZERS = [Tokenizer(), Tokenizer("character"), Tokenizer("character", spaces=True)]


def drawn(seed):
    rng = random.Random(seed)
    return [
        rng.choice(["", " ", "  "]).join(rng.choices(PIECES, k=rng.choice([0, 1, 9, 70]))) for _ in range(25)
    ]


def contents(many):
    """Each passage's sentences."""
    for one in map(Batch.of, many):
        tokens = np.split(np.array(one.words, object)[one.tokens], one.lengths.cumsum()[:-1])
        for passage in sorted(set(one.passages)):
            yield [tokens[number].tolist() for number in np.flatnonzero(one.passages == passage)]


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
@pytest.mark.parametrize("size", [1, 100, 100_000])
def test_chunks_of_tokens_hold_the_passages_of_their_documents(tokenizer, size, monkeypatch):
    monkeypatch.setattr(batch, "MEMORY_TOKENS", 30)
    tokens = tokenizer.tokens(drawn(size))
    expected = [[one.tokens for one in each] for d in tokens for each in batch.passages(d.sentences, 30)]
    assert list(contents(chunks(tokens, size))) == expected
    assert [one for chunk in chunks(tokens, size) for one in sentences_of(chunk)] == list(
        sentences_of(tokens)
    )
    assert len(Batch.of(tokens).words) == len({word for one in sentences_of(tokens) for word in one.tokens})


def test_spaces_become_tokens_as_they_do_in_documents():
    plain, spaced = (tokenizer.split(drawn(0)) for tokenizer in TOKENIZERS[1:])
    for ours, theirs in zip(sentences_of(spaced), sentences_of(map(with_spaces, plain)), strict=True):
        assert (ours.tokens, list(ours.offsets)) == (theirs.tokens, list(theirs.offsets))


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
def test_rules_search_the_same_text(tokenizer):
    texts = drawn(1)
    assert SearchText(tokenizer.tokens(texts)).text == SearchText(Tokenizer().split(texts)).text


@pytest.mark.parametrize(("model", "min_score"), [(None, 0), ("en", 0.9), (NESTED, 0)])
def test_the_writers_give_what_they_give_for_documents(model, min_score, sample, tmp_path):
    (tmp_path / "rules.tsv").write_text('Acme\tFIRM\tq"1\n', "utf-8")
    tagger = nerkit.load(model, [tmp_path / "rules.tsv", "numbers"], min_score)
    lines = (sample / "zh-nested.jsonl").read_text("utf-8").splitlines()
    texts = drawn(2) + [json.loads(line)["text"] for line in lines]
    documents = tagger.analyse(texts)
    rows = tagger.viewed(lambda *arrays: as_conll(*arrays, depth=tagger.layers), texts, True)
    assert list(map("".join, rows)) == [conll_text(one, depth=tagger.layers) for one in documents]
    records = [
        "".join(record_of(*pair)) for pair in zip(texts, tagger.viewed(as_json, texts, True), strict=True)
    ]
    assert records == list(map(jsonl_line, documents))
    assert list(tagger.stream(texts)) == [one.entities() for one in documents]
    objects = [[entity.as_dict() for entity in one.entities()] for one in documents]
    assert objects == [json.loads(record)["entities"] for record in records]


def test_a_tagger_lists_its_labels_with_those_of_its_rules():
    assert nerkit.load("en").labels == ["LOC", "MISC", "ORG", "PER"]
    assert nerkit.load("zh", "numbers").labels == ["DATE", "LOC", "MONEY", "ORG", "PER", "PERCENT", "TIME"]
    assert set(nerkit.load().labels) >= {"LOC", "MISC", "ORG", "PER"}


@pytest.mark.parametrize("format", ["conll", "jsonl", "csv"])
def test_small_files_share_a_batch_and_come_out_as_they_do_alone(format, tmp_path, monkeypatch):
    names = {"a.txt": "We met in Oslo.\n", "b.txt": "", "c.txt": "Hi\nDana Reyes left.", "e.txt": "In Paris"}
    for name, text in (names | {"d.jsonl": '{"text": "In Rome"}\n'}).items():
        (tmp_path / name).write_text(text, "utf-8")
    batches, split = [], Tokenizer.tokens
    tagger, together, apart = nerkit.load("en", threads=1), io.BytesIO(), io.BytesIO()
    monkeypatch.setattr(Tokenizer, "tokens", lambda self, texts: batches.append(texts) or split(self, texts))
    nerkit.tag(tagger, tmp_path, together, format=format)
    assert batches == [["We met in Oslo.", "Hi", "Dana Reyes left."], ["In Rome"], ["In Paris"]]
    monkeypatch.setattr(Output, "joins_files", False)
    nerkit.tag(tagger, tmp_path, apart, format=format)
    assert together.getvalue() == apart.getvalue()
