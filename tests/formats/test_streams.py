import json
from dataclasses import replace
from itertools import chain

import pytest

from nerkit.documents import Document, Span
from nerkit.errors import NerkitError
from nerkit.formats import lines, streams
from nerkit.formats.columns import blocks
from nerkit.formats.columns.writer import conll_text, layers_comment, with_predictions
from nerkit.formats.json.writer import jsonl_line
from nerkit.formats.options import ReadOptions
from nerkit.formats.reading import read_stream
from nerkit.text.tokenizer import Tokenizer


def predict(document):
    """Every `Oslo` is a place."""
    sentences = [
        one.with_spans(
            [Span(i, i + 1, "LOC", 0.987654) for i, token in enumerate(one.tokens) if token == "Oslo"]
        )
        for one in document.sentences
    ]
    return replace(document, sentences=sentences)


def inputs(path, format, **options):
    return chain.from_iterable(read_stream(path, ReadOptions(**options), format).batches)


def tagged(path, depth=1):
    stream = read_stream(path, format="conll")
    return "".join(
        text
        for one in chain.from_iterable(stream.batches)
        for text in with_predictions(stream.columns, one.blocks, predict(one.content), "entities", depth)
    )


def arriving(monkeypatch, pieces, size=1, end="\n"):
    """Standard input that brings `size` pieces at a time. Those not yet read are returned."""
    waiting = list(pieces)

    def chunks(path, encoding):
        while waiting:
            batch, waiting[:] = waiting[:size], waiting[size:]
            yield end.join(batch) + end

    monkeypatch.setattr(lines, "_decoded", chunks)
    return waiting


@pytest.mark.parametrize(
    "expected",
    [
        "Oslo<\tB-LOC>\n#<\tO>\n#tag<\tO>\n\n\n# a comment\nNew York<\tO>\nis<\tO>\n",
        "-DOCSTART- -X- O O\n\nOslo NNP B-NP I-ORG< B-LOC>\n# # O O< O>\n\n-DOCSTART- -X- O O\n",
        "# sent_id = 1\n1\tOslo\tO\t-<\tB-LOC>\n# aside\n2\tis\tO\t-<\tO>\n\n",
        "B-ORG Oslo< B-LOC>\nO is< O>\n",
        "Oslo NNP< B-LOC>\nis VBZ< O>\n",
        "1\tOslo<\tB-LOC>\n2\tis<\tO>\n",
        "1-2\tOslo's" + "\t_" * 8 + "\n1\tOslo" + "\t_" * 8 + "<\tB-LOC>\n2\t's" + "\t_" * 8 + "<\tO>\n",
        "word\ttag<\tpred>\nOslo\tO<\tB-LOC>\n\nis\tO<\tO>\n",
        'sentence,word,tag<,pred>\n1,Oslo,O<,B-LOC>\n1,",",O<,O>\n2,is,O<,O>\n',
        "# only a comment\n\n",
        "",
    ],
)
def test_every_line_comes_back_and_rows_gain_a_column(saved, expected):
    given = "".join(piece.split(">")[-1] for piece in expected.split("<"))
    assert tagged(saved(given)) == expected.replace("<", "").replace(">", "")


def test_each_layer_gets_a_column(saved):
    assert tagged(saved("Oslo\n"), depth=2) == "Oslo\tB-LOC\tO\n"


def test_extra_columns_are_read(saved):
    (one,) = inputs(saved("Oslo NNP\n"), "conll", extra_columns=(2,))
    assert one.content.sentences[0].columns == [["NNP"]]
    with pytest.raises(NerkitError, match="no column 2"):
        list(inputs(saved("Oslo\n"), "conll", extra_columns=(2,)))


def test_a_sentence_is_given_as_soon_as_it_ends(monkeypatch):
    waiting = arriving(monkeypatch, ["a O", "", "b O", "", "c O"], 1)
    found = inputs("-", "conll")
    assert (next(found).content.sentences[0].tokens, len(waiting)) == (["a"], 3)
    assert (next(found).content.sentences[0].tokens, len(waiting)) == (["b"], 1)


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_long_documents_and_sentences_are_cut_wherever_the_reads_end(monkeypatch, size):
    monkeypatch.setattr(streams, "LONGEST", 10)
    monkeypatch.setattr(blocks, "LONGEST", 10)
    short = ["a O"] * 3 + [""]
    arriving(
        monkeypatch, ["-DOCSTART-", *short * 6, "-DOCSTART-", "", *short, "-DOCSTART-", *["b O"] * 25], size
    )
    documents = [one.content for one in inputs("-", "conll")]
    lengths = [[len(sentence.tokens) for sentence in document.sentences] for document in documents]
    assert lengths == [[3, 3, 3, 3], [3, 3], [3], [9, 10], [6]]


def test_records_keep_their_other_keys(saved):
    path = saved('{"id": 7, "text": "In Oslo", "entities": [1]}\n\n{"tokens": ["New York", "Oslo"]}\n')
    first, second = inputs(path, "jsonl")
    (document,) = Tokenizer().split([first.content])
    entity = {"start": 3, "end": 7, "label": "LOC", "text": "Oslo", "score": 0.9877}
    assert json.loads(jsonl_line(predict(document), first.fields)) == {
        "id": 7,
        "text": "In Oslo",
        "entities": [entity],
    }
    assert json.loads(jsonl_line(predict(second.content), second.fields)) == {
        "tokens": ["New York", "Oslo"],
        "text": "New York Oslo",
        "entities": [{**entity, "start": 9, "end": 13}],
    }


@pytest.mark.parametrize("line", ['{"text": 3}', "Oslo", '{"text": "a"} b', "[" * 100_000])
def test_a_bad_record_is_refused_with_its_line(saved, line):
    with pytest.raises(NerkitError, match=r"data\.txt:3: "):
        list(inputs(saved(f'{{"text": ""}}\n\n{line}\n'), "jsonl"))


@pytest.mark.parametrize("size", [1, 5, 1000])
@pytest.mark.parametrize("indent", [None, 1])
def test_a_list_of_records_is_read_wherever_the_reads_end(monkeypatch, size, indent):
    records = [{"text": f"王 {n}\n", "n": -1.5e30, "seen": [True, None]} for n in range(4)]
    waiting = arriving(monkeypatch, json.dumps(records, indent=indent), size, end="")
    found = inputs("-", "jsonl")
    assert next(found).fields == records[0]
    assert waiting or size == 1000
    assert [one.fields for one in found] == records[1:]


def test_a_record_is_one_line_of_valid_utf8_whatever_its_text():
    text = "王\u2028\x85\n\ud83d"
    line = jsonl_line(Document([], text))
    assert "王" in line
    assert [json.loads(piece)["text"] for piece in line.encode().decode().splitlines()] == [text]


@pytest.mark.parametrize("depth", [1, 3])
def test_tagged_text_can_be_read_for_training(read, depth):
    documents = list(map(predict, Tokenizer().split(["# Oslo = # 1 O ?", "", '#newdoc { -DOCSTART- " Oslo'])))
    corpus = read(
        layers_comment(depth) + "".join(conll_text(document, depth=depth) for document in documents)
    )
    assert [(one.tokens, len(one.spans)) for document in corpus.documents for one in document.sentences] == [
        (one.tokens, len(one.spans)) for document in documents for one in document.sentences
    ]
