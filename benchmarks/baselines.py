"""Entity F1 of the older methods, an HMM and a feature-template CRF, as a Markdown table.

python benchmarks/baselines.py CORPORA [--only conll2003 ...] [--models DIR]
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from corpora import CORPORA, CROSSNER, LANGUAGES, first_50k, read_sentences
from peers import crfsuite_tagger, hmm_tagger

from nerkit.documents import Document, Sentence
from nerkit.evaluation.comparison import compare, total
from nerkit.schemes import decode, encode, interpret

WITH_HMM = ("conll2003", "resume-zh")
NAMES = (
    *WITH_HMM,
    *("weibo-zh", "wnut17", "ncbi-disease"),
    *(f"crossner-{domain}" for domain in CROSSNER),
    *("uner-en", "uner-zh", "sec-filings", "btc", "msra-zh"),
    *LANGUAGES,
)

Tag = Callable[[list[str]], list[str]]


def examples(sentences: list[Sentence], scheme: str) -> list[tuple[list[str], list[str]]]:
    return [(sentence.tokens, encode(sentence.spans, len(sentence.tokens), scheme)) for sentence in sentences]


def trained_methods(folder: Path, name: str, models: Path) -> Iterator[tuple[str, Tag]]:
    splits = CORPORA[name]
    sentences = [s for path in splits.train for s in read_sentences(folder / path, splits.by_character)]
    if name in LANGUAGES:
        sentences = first_50k(sentences)
    if name in WITH_HMM:
        # An HMM sees no neighbouring words, so it needs the tags to mark where an entity ends.
        yield "HMM", hmm_tagger.Tagger(examples(sentences, "bioes")).tag
    model = models / f"{name}.crfsuite"
    crfsuite_tagger.train(examples(sentences, "bio"), model)
    yield "CRFsuite", crfsuite_tagger.Tagger(model).tag


def score(tag: Tag, gold: list[Sentence]) -> float:
    rows = [tag(sentence.tokens) for sentence in gold]
    meanings = interpret(Counter(chain.from_iterable(rows))) or {}
    spans = (decode(row, meanings, "bio")[0] for row in rows)
    return total(compare([Document(gold)], spans)).f1


def print_table(folder: Path, names: list[str], models: Path) -> None:
    print("| Corpus | Method | Dev F1 | Test F1 |\n|---|---|--:|--:|")
    for name in names:
        splits = CORPORA[name]
        for method, tag in trained_methods(folder, name, models):
            dev, test = (
                f"{100 * score(tag, read_sentences(folder / path, splits.by_character)):.2f}" if path else "-"
                for path in (splits.dev, splits.test)
            )
            print(f"| {name} | {method} | {dev} | {test} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES, metavar="CORPUS")
    parser.add_argument("--models", type=Path, help="a folder to keep the CRFsuite models in")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        models = arguments.models or Path(temporary)
        models.mkdir(parents=True, exist_ok=True)
        print_table(arguments.corpora, arguments.only, models)


if __name__ == "__main__":
    main()
