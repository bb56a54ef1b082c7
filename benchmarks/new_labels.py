"""Teach the bundled English model diseases from a few sentences, and see what becomes of other names.

python benchmarks/new_labels.py CORPORA [--samples 1 2 3]
"""

import argparse
import random
import tempfile
from pathlib import Path
from statistics import fmean

from corpora import CORPORA, read_sentences

import nerkit
from nerkit.documents import Document, sentences_of
from nerkit.formats.columns.writer import conll_text
from nerkit.formats.reading import read_corpus

NCBI, NAMES = CORPORA["ncbi-disease"], ["PER", "ORG", "LOC"]
RUNS = [(50, False), (200, False), (200, True)]  # sentences, and whether the old labels are kept


def share_taken(tagger: nerkit.Tagger, documents: list[Document]) -> float:
    """The share of the names that a disease overlaps."""
    pairs = zip(sentences_of(documents), sentences_of(tagger.predict(documents)), strict=True)
    return fmean(
        any(
            each.label == "Disease" and each.start < name.end and name.start < each.end
            for each in found.spans
        )
        for gold, found in pairs
        for name in gold.spans
        if name.label in NAMES
    )


def measure(corpora: Path, size: int, keep_labels: bool, sample: int) -> list[float]:
    chosen = random.Random(sample).sample(read_sentences(corpora / NCBI.train[0]), size)
    with tempfile.TemporaryDirectory() as folder:
        (data := Path(folder, "train.conll")).write_text(conll_text(Document(chosen)), "utf-8")
        nerkit.train(data, model := Path(folder, "model"), keep_labels=keep_labels, seed=sample)
        tagger, wikigold = nerkit.load(model), corpora / "wikigold/all.txt"
    return [
        nerkit.evaluate(corpora / NCBI.test, tagger, labels=["Disease"]).f1,
        share_taken(tagger, read_corpus(wikigold).documents),
        nerkit.evaluate(wikigold, tagger, labels=NAMES).f1,
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--samples", nargs="+", type=int, default=[1, 2, 3])
    arguments = parser.parse_args()
    print("| Training | NCBI F1 | wikigold's names taken for diseases, % | wikigold F1 |\n|---|--:|--:|--:|")
    before = nerkit.evaluate(arguments.corpora / "wikigold/all.txt", "en", labels=NAMES).f1
    print(f"| none | | | {100 * before:.1f} |")
    for size, keep_labels in RUNS:
        runs = [measure(arguments.corpora, size, keep_labels, sample) for sample in arguments.samples]
        cells = " | ".join(f"{100 * fmean(column):.1f}" for column in zip(*runs, strict=True))
        print(f"| {size} sentences{', `--keep-labels`' * keep_labels} | {cells} |", flush=True)
