"""`.spacy` files, against spaCy itself; and Parquet files that Hugging Face's `datasets` wrote."""

import sys
from pathlib import Path

import pytest

import nerkit
from nerkit.documents import sentences_of
from nerkit.errors import NerkitError
from nerkit.formats.options import ReadOptions
from nerkit.formats.reading import read_corpus, read_stream

FILES = Path(__file__).parent.parent / "fixtures" / "labelled"
TAGS = FILES / "hugging-face-tags.parquet"
TEXT = " Dana  Reyes left\nFC Köln. 😀 It's Tom's loss. "


@pytest.fixture
def spacy():
    return pytest.importorskip("spacy")


@pytest.fixture
def doc(spacy):
    return spacy.blank("xx")(TEXT)


@pytest.fixture
def read_docs(spacy, tmp_path):
    def read(*docs, **options):
        spacy.tokens.DocBin(docs=docs).to_disk(tmp_path / "docs")
        return read_corpus(tmp_path / "docs", ReadOptions(**options))

    return read


def span(doc, words, label=""):
    return doc.char_span(TEXT.index(words), TEXT.index(words) + len(words), label)


def entities(corpus):
    return [(one.text, one.label) for document in corpus.documents for one in document.entities()]


def content(corpus):
    return [(one.tokens, one.spans, list(one.unknown)) for one in sentences_of(corpus.documents)]


def test_spacys_entities_are_read_and_its_missing_tokens_are_unknown(doc, read_docs):
    doc.set_ents([span(doc, "Dana  Reyes", "PER")], missing=[span(doc, "Köln")])
    doc.spans["sc"] = [span(doc, "left", "EVENT")]
    corpus = read_docs(doc)
    assert (corpus.documents[0].text, entities(corpus)) == (TEXT, [("Dana  Reyes", "PER")])
    assert [tokens[at] for tokens, _, unknown in content(corpus) for at in unknown] == ["Köln"]
    assert [problem.kind for problem in corpus.problems] == ["other spans", "missing tags"]
    assert entities(read_docs(doc, tag_columns=("sc",))) == [("left", "EVENT")]


def test_a_span_group_counts_where_there_are_no_entities(doc, read_docs):
    doc.spans["mine"] = [span(doc, "FC Köln", "ORG"), span(doc, "Köln", "LOC")]
    corpus = read_docs(doc)
    assert (entities(corpus), corpus.problems) == ([("FC Köln", "ORG"), ("Köln", "LOC")], [])
    doc.spans["yours"] = [span(doc, "Dana", "PER")]
    with pytest.raises(NerkitError, match="'mine' and 'yours'"):
        read_docs(doc)


def test_documents_that_were_made_of_tokens_keep_them(spacy, read_docs, shown):
    doc = spacy.tokens.Doc(spacy.vocab.Vocab(), ["Dana", "ca", "n't", ".", "No"], ents=["B-PER", *"OOOO"])
    assert shown(read_docs(doc)) == ["[Dana:PER] ca n't . No"]


def test_spacy_reads_what_is_written(spacy, saved, tmp_path):
    spans = [
        [TEXT.index(words), TEXT.index(words) + len(words), "X"]
        for words in ("Dana  Reyes", "FC Köln", "Köln")
    ]
    path = saved([{"text": TEXT, "entities": spans, "unknown": [[13, 17]]}, {"text": "", "entities": []}])
    nerkit.preprocess(path, tmp_path, format="spacy")
    doc, empty = spacy.tokens.DocBin().from_disk(tmp_path / "train.spacy").get_docs(spacy.vocab.Vocab())
    assert (doc.text, empty.text) == (TEXT, "")
    assert [[one.start_char, one.end_char, one.label_] for one in doc.ents] == spans[:2]
    assert [one.text for one in doc.spans["sc"]] == ["Dana  Reyes", "FC Köln", "Köln"]
    assert [token.text for token in doc if not token.ent_iob] == ["left"]
    assert content(read_corpus(tmp_path / "train.spacy")) == content(read_corpus(path))


@pytest.mark.parametrize("name", ["en-dev.conll", "zh-dev.conll", "zh-nested.jsonl"])
def test_a_spacy_file_reads_back(spacy, sample, tmp_path, name):
    written = nerkit.preprocess(sample / name, tmp_path, format="spacy").written[0]
    assert content(read_corpus(written)) == content(read_corpus(sample / name))


def test_parquet_tags_get_the_files_own_names(shown):
    pytest.importorskip("pyarrow")
    corpus = read_corpus(TAGS)
    assert shown(corpus) == ["[Dana Reyes:PER] left [Oslo:LOC]", "Tom stayed"]
    assert corpus.documents[1].sentences[0].unknown == [0]
    assert shown(read_corpus(TAGS, ReadOptions(tag_columns=("pos_tags",))))[1] == "[Tom:NNP] [stayed:VBD]"


@pytest.mark.parametrize("name", ["spans", "fields"])
def test_parquet_spans_get_them_too(name):
    pytest.importorskip("pyarrow")
    assert entities(read_corpus(FILES / f"hugging-face-{name}.parquet")) == [
        ("Dana Reyes", "PER"),
        ("Oslo", "LOC"),
    ]


@pytest.mark.parametrize(
    ("content", "library", "name"),
    [(TAGS.read_bytes()[:99], "pyarrow.parquet", "Parquet"), (b"x\x9c\x01", "spacy", "spaCy|.spacy")],
    ids=["Parquet", "spaCy"],
)
def test_the_format_is_named_whenever_it_cannot_be_read(saved, monkeypatch, content, library, name):
    path = saved(content)
    with pytest.raises(NerkitError, match=f"({name}) file, not text"):
        read_stream(path)
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, library, None)
        with pytest.raises(NerkitError, match=f"({name}) file needs .*formats extra"):
            read_corpus(path)
    pytest.importorskip(library)
    with pytest.raises(NerkitError, match=f"({name}) .*is it whole"):
        read_corpus(path)
