"""Add a label to the bundled English model from 50 sentences, and see what the old labels lose.

python benchmarks/added_label.py CORPORA
"""

import random
import sys
import tempfile
from pathlib import Path

from corpora import CORPORA, read_sentences

import nerkit
from nerkit.documents import Document
from nerkit.formats.columns.writer import conll_text

NEW = {"Disease": "ncbi-disease", "product": "wnut17"}
OLD = ["uner-en/dev.iob2", "conll2003/dev.txt"]


def old_scores(corpora: Path, model: str | Path) -> str:
    scores = (nerkit.evaluate(corpora / name, model, labels=["PER", "ORG", "LOC"]).f1 for name in OLD)
    return " | ".join(f"{100 * score:.1f}" for score in scores)


if __name__ == "__main__":
    corpora = Path(sys.argv[1])
    print(f"| Added label | Its F1 | Old labels on {' | on '.join(OLD)} |\n|---|--:|--:|--:|")
    print(f"| none | | {old_scores(corpora, 'en')} |")
    for label, corpus in NEW.items():
        sentences = read_sentences(corpora / CORPORA[corpus].train[0])
        sentences = [each.with_spans([s for s in each.spans if s.label == label]) for each in sentences]
        chosen = random.Random(1).sample([each for each in sentences if each.spans], 50)
        with tempfile.TemporaryDirectory() as folder:
            (data := Path(folder, "train.conll")).write_text(conll_text(Document(chosen)), "utf-8")
            nerkit.train(data, model := Path(folder, "model"), start="en", keep_labels=True)
            new = nerkit.evaluate(corpora / str(CORPORA[corpus].dev), model, labels=[label]).f1
            print(f"| {label}, from {corpus} | {100 * new:.1f} | {old_scores(corpora, model)} |")
