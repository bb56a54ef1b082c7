"""Score `nerkit tag` with no options on other languages: from raw text, over PER, ORG and LOC.

    python benchmarks/languages.py CORPORA [--split dev]

The parts and the names of the labels are those of scripts/open_corpora.py. Spans are scored as each corpus
has them, whatever its conventions. A corpus of tokens is given a sentence at a time, joined by spaces.
"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))

from open_corpora import LABEL_FOR, OPEN, parts

import nerkit
from nerkit.documents import Document, layers, sentences_of
from nerkit.formats.reading import read_corpus
from nerkit.text.offsets import with_text


def f1(tagger: nerkit.Tagger, documents: list[Document]) -> float:
    if documents[0].text is None:
        documents = [with_text(Document([sentence])) for sentence in sentences_of(documents)]
    for sentence in sentences_of(documents):
        sentence.spans = next(iter(layers(sentence.spans)[0]), [])
    right = total = 0
    for document, entities in zip(documents, tagger.stream(each.text for each in documents), strict=True):
        gold, found = (
            {(each.start, each.end, LABEL_FOR[each.label]) for each in side if each.label in LABEL_FOR}
            for side in (document.entities(), entities)
        )
        right, total = right + len(gold & found), total + len(gold) + len(found)
    return 200 * right / total


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--split", choices=["test", "dev"], default="test")
    arguments, tagger, by_language = parser.parse_args(), nerkit.load(), defaultdict(list)
    print("| Language | Corpus | F1 |\n|---|---|--:|")
    for name, corpus in OPEN.items():
        score = f1(tagger, parts(arguments.corpora, name)[arguments.split])
        print(f"| {corpus.language} | {name} | {score:.1f} |", flush=True)
        if name != "wikiner-ru":  # which a program labelled
            by_language[corpus.language].append(score)
    means = list(map(fmean, by_language.values()))
    print(f"| mean; worst | those that people labelled | {fmean(means):.1f}; {min(means):.1f} |")
    if arguments.split == "test":
        paths = sorted(arguments.corpora.glob("languages/wikineural/*"))
        scores = {path.name[:2]: f1(tagger, read_corpus(path).documents) for path in paths}
        for language, score in (scores | {"mean": fmean(scores.values())}).items():
            print(f"| {language} | wikineural | {score:.1f} |")
