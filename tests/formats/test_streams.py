import json
from dataclasses import replace

import pytest

from nerkit.documents import Document, Span
from nerkit.errors import NerkitError
from nerkit.formats import streams
from nerkit.formats.options import ReadOptions
from nerkit.formats.streams import column_batches, record_batches
from nerkit.formats.writing import conll_text, jsonl_line, layers_comment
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


def tagged(path, depth=1):
    return "".join(
        batch.text(list(map(predict, batch.documents)), depth=depth) for batch in column_batches(path)
    )


def arriving(monkeypatch, lines, size):
    """Standard input that brings `size` lines at a time. Those not yet read are returned."""
    waiting = list(lines)

    def batches(path, encoding):
        while waiting:
            batch, waiting[:] = waiting[:size], waiting[size:]
            yield batch

    monkeypatch.setattr(streams, "row_batches", batches)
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
    (batch,) = column_batches(saved("Oslo NNP\n"), ReadOptions(extra_columns=(2,)))
    assert batch.documents[0].sentences[0].columns == [["NNP"]]
    with pytest.raises(NerkitError, match="no column 2"):
        list(column_batches(saved("Oslo\n"), ReadOptions(extra_columns=(2,))))


def test_a_sentence_is_given_as_soon_as_it_ends(monkeypatch):
    waiting = arriving(monkeypatch, ["a O", "", "b O", "", "c O"], 1)
    batches = column_batches("-")
    assert (next(batches).documents[0].sentences[0].tokens, len(waiting)) == (["a"], 3)
    assert (next(batches).documents[0].sentences[0].tokens, len(waiting)) == (["b"], 1)


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_long_documents_and_sentences_are_cut_wherever_the_reads_end(monkeypatch, size):
    monkeypatch.setattr(streams, "LONGEST", 10)
    short = ["a O"] * 3 + [""]
    arriving(
        monkeypatch, ["-DOCSTART-", *short * 6, "-DOCSTART-", "", *short, "-DOCSTART-", *["b O"] * 25], size
    )
    documents = [document for batch in column_batches("-") for document in batch.documents]
    lengths = [[len(sentence.tokens) for sentence in document.sentences] for document in documents]
    assert lengths == [[3, 3, 3, 3], [3, 3], [3], [9, 10], [6]]


def test_records_keep_their_other_keys(saved):
    path = saved('{"id": 7, "text": "In Oslo", "entities": [1]}\n\n{"tokens": ["New York", "Oslo"]}\n')
    first, second = [item for batch in record_batches(path) for item in batch]
    (document,) = Tokenizer().split([first.text])
    entity = {"start": 3, "end": 7, "label": "LOC", "text": "Oslo", "score": 0.9877}
    assert json.loads(jsonl_line(predict(document), first.fields)) == {
        "id": 7,
        "text": "In Oslo",
        "entities": [entity],
    }
    assert json.loads(jsonl_line(predict(second.document), second.fields)) == {
        "tokens": ["New York", "Oslo"],
        "text": "New York Oslo",
        "entities": [{**entity, "start": 9, "end": 13}],
    }


@pytest.mark.parametrize("line", ['{"text": 3}', "Oslo", '{"text": "a"} {"text": "b"}', "[" * 100_000])
def test_a_bad_record_is_refused_with_its_line(saved, line):
    with pytest.raises(NerkitError, match=r"data\.txt:3: "):
        list(record_batches(saved(f'{{"text": ""}}\n\n{line}\n')))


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
