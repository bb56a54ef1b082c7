"""The public corpora that the benchmarks use, as paths inside the folder that holds them."""

from dataclasses import dataclass
from pathlib import Path

from nerkit.documents import Sentence, sentences_of
from nerkit.formats.reading import read_corpus
from nerkit.text import characters
from nerkit.text.batch import grouped


@dataclass(frozen=True)
class Splits:
    train: tuple[str, ...]
    dev: str | None
    test: str
    by_character: bool = False  # Chinese that is labelled by word, but scored without its word breaks


def standard(pattern: str, by_character: bool = False) -> Splits:
    return Splits((pattern.format("train"),), pattern.format("dev"), pattern.format("test"), by_character)


CROSSNER = ("ai", "literature", "music", "politics", "science")
LANGUAGES = ("uner-hr", "uner-pt", "norne-nb", "nergrit-id", "nerkor-hu")

CORPORA = {
    "conll2003": standard("conll2003/{}.txt"),
    "resume-zh": standard("resume-zh/{}.bmes"),
    "weibo-zh": standard("weibo-zh/{}.txt"),
    "wnut17": standard("wnut17/{}.conll"),
    "ncbi-disease": standard("ncbi-disease/{}.tsv"),
    **{f"crossner-{domain}": standard(f"crossner/{domain}-{{}}.txt.gz") for domain in CROSSNER},
    "uner-en": Splits(("uner-en/train-prerelease.iob2.gz",), "uner-en/dev.iob2", "uner-en/test.iob2"),
    "uner-zh": standard("uner-zh/{}.iob2.gz", by_character=True),
    "sec-filings": Splits(("sec-filings/train.txt",), None, "sec-filings/test.txt"),
    "btc": Splits(tuple(f"btc/{section}.conll" for section in "abegh"), None, "btc/f.conll"),
    "msra-zh": Splits(("msra-zh/train.txt.gz",), None, "msra-zh/test.txt.gz"),
    "mit-movie": Splits(("typed-en/mit-movie/train.conll.gz",), None, "typed-en/mit-movie/test.conll.gz"),
    **{name: standard(f"languages/{name}/{{}}.conll.gz") for name in ("turkish-wiki-tr", *LANGUAGES)},
    "gum": standard("gum/{}.conllu.gz"),
    "conll2000": Splits(("conll2000/train.txt.gz",), None, "conll2000/test.txt.gz"),
    # These copies have no training split, so the dev split stands in for it.
    "genia-nested": Splits(("genia-nested/dev.jsonl",), None, "genia-nested/test.jsonl"),
    "cnerta-nested-zh": Splits(("cnerta-nested-zh/dev.jsonl",), None, "cnerta-nested-zh/test.jsonl"),
}


def first_50k(sentences: list[Sentence]) -> list[Sentence]:
    """What is learnt from each of `LANGUAGES`."""
    return next(grouped(sentences, lambda sentence: len(sentence.tokens) - 1, 50_000))


def read_sentences(path: Path, by_character: bool = False) -> list[Sentence]:
    documents = read_corpus(path).documents
    return list(sentences_of(map(characters.by_character, documents) if by_character else documents))
