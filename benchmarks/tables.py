"""The rows of each accuracy table: a corpus, and whatever differs from default training."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from corpora import CROSSNER, LANGUAGES, first_50k, read_sentences

from nerkit.documents import Document, Sentence, Span, layers
from nerkit.formats.columns.writer import conll_text
from nerkit.formats.json.writer import jsonl_line
from nerkit.formats.reading import read_corpus


@dataclass(frozen=True)
class Row:
    corpus: str
    vectors: tuple[str, ...] = ()
    lexicon: tuple[str, ...] = ()
    options: dict[str, Any] = field(default_factory=dict)
    prepare: Callable[[Path, str, Path], Path] | None = None  # a file, its part and a folder, to a new file


def half_hidden(path: Path, part: str, folder: Path) -> Path:
    """Every other training document annotates only PER and LOC, and the rest only ORG and MISC."""
    if part != "train":
        return path
    blocks = []
    for number, document in enumerate(read_corpus(path).documents):
        labels = [("PER", "LOC"), ("ORG", "MISC")][number % 2]
        kept = [s.with_spans([span for span in s.spans if span.label in labels]) for s in document.sentences]
        blocks.append(f"-DOCSTART-\tO\n\n# annotates = {' '.join(labels)}\n{conll_text(Document(kept))}")
    (folder / "train.conll").write_text("".join(blocks), "utf-8")
    return folder / "train.conll"


def shortened(path: Path, part: str, folder: Path) -> Path:
    if part != "train":
        return path
    (folder / "train.conll").write_text(conll_text(Document(first_50k(read_sentences(path)))), "utf-8")
    return folder / "train.conll"


def outer_only(path: Path, part: str, folder: Path) -> Path:
    flat = (
        replace(each, sentences=[s.with_spans(next(iter(layers(s.spans)[0]), [])) for s in each.sentences])
        for each in read_corpus(path).documents
    )
    (folder / f"{part}.jsonl").write_text("".join(map(jsonl_line, flat)), "utf-8")
    return folder / f"{part}.jsonl"


def words_as_spans(path: Path, part: str, folder: Path) -> Path:
    def segmented(words: list[str]) -> Sentence:
        edges = accumulate(map(len, words), initial=0)
        return Sentence(list("".join(words)), [Span(start, end, "WORD") for start, end in pairwise(edges)])

    documents = (
        Document([segmented(s.tokens) for s in each.sentences]) for each in read_corpus(path).documents
    )
    (folder / f"{part}.conll").write_text("".join(map(conll_text, documents)), "utf-8")
    return folder / f"{part}.conll"


TUNED = Path(__file__).with_name("tuned")
SPACY, BERT = "spacy-en.bin", "hf:google-bert/bert-base-cased"
ENGLISH = {"vectors": (SPACY, BERT)}
CHINESE = {
    "vectors": ("hf:google-bert/bert-base-chinese", "spacy-zh.bin", "encoded-zh.bin"),
    "lexicon": ("jieba.txt",),
}
DOMAINS = [f"crossner-{domain}" for domain in CROSSNER]
PLAIN = ["conll2003", "resume-zh", "weibo-zh", "msra-zh", "wnut17", "ncbi-disease", *DOMAINS]
PLAIN += ["uner-en", "uner-zh", "sec-filings", "btc"]
NO_DROPOUT = dict.fromkeys(["dropout", "input_dropout", "feature_dropout", "word_dropout", "hide_vectors"], 0)


def conll(vectors: tuple[str, ...] = (SPACY, BERT), **options: Any) -> Row:
    """A shorter run than the default, since there are many to make."""
    return Row(
        "conll2003", vectors, options={"epochs": 25, "batch_tokens": 1412, "weight_dropout": 0} | options
    )


TABLES: dict[str, tuple[list[str], dict[str, Row]]] = {
    "vectors": (
        ["dev", "test", "alone", "ECE", "minutes"],
        {name: Row(name, **ENGLISH) for name in ("conll2003", "wnut17", "ncbi-disease", "gum")}
        | {name: Row(name, **CHINESE) for name in ("resume-zh", "weibo-zh", "msra-zh")}
        | {
            f"{name}-tuned": Row(name, **inputs, options={"config": TUNED / f"{name}.toml"})
            for name, inputs in [("gum", ENGLISH), ("msra-zh", CHINESE)]
        },
    ),
    "plain": (
        ["dev", "test", "minutes"],
        {name: Row(name) for name in PLAIN} | {name: Row(name, prepare=shortened) for name in LANGUAGES},
    ),
    "ablation": (
        ["dev", "test", "IV", "OOTV", "OOEV", "OOBV"],
        {
            "blstm": conll(cnn=False, shapes=False, crf=False, memory=False),
            "blstm-cnn": conll(shapes=False, crf=False, memory=False),
            "blstm-cnn-crf": conll(shapes=False, memory=False),
            "with-shapes": conll(memory=False),
            "with-memory": conll(),
            "random-vectors": conll(()),
            "spacy-only": conll((SPACY,)),
            "subwords-only": conll((BERT,)),
            "no-dropout": conll(**NO_DROPOUT),
            "half-hidden": replace(conll(), prepare=half_hidden),
        },
    ),
    "nested": (
        ["test", "outer", "inner", "ECE"],
        {
            "cnerta": Row("cnerta-nested-zh"),
            "cnerta-flat": Row("cnerta-nested-zh", prepare=outer_only),
            "genia": Row("genia-nested", **ENGLISH),
        },
    ),
    "tasks": (
        ["dev", "test"],
        {
            "chunking": Row("conll2000", **ENGLISH),
            "segmentation": Row("uner-zh", lexicon=("jieba.txt",), prepare=words_as_spans),
        },
    ),
    "transformers": (
        ["dev", "test", "minutes"],
        {"wnut17": Row("wnut17", options={"start": "hf:FacebookAI/roberta-base"})}
        | {name: Row(name, options={"start": CHINESE["vectors"][0]}) for name in ("weibo-zh", "resume-zh")},
    ),
    "bundled": (
        ["dev", "test", "minutes"],
        {name: Row(name, options={"start": None}) for name in ("conll2003", *DOMAINS)},
    ),
}
