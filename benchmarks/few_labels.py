"""Test F1 from 200 labelled sentences and up to 4,000 others as raw text, as a Markdown table.

    python benchmarks/few_labels.py CORPORA WORK [--only CORPUS ...] [--ways WAY ...] [--samples 1 2 3]

Scores and the teachers' labels stay in WORK, so a run that was cut off goes on.
"""

import argparse
import json
import random
import time
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np
from corpora import CORPORA, read_sentences

import nerkit
from nerkit.documents import Document
from nerkit.formats.columns.writer import conll_text
from nerkit.formats.reading import read_corpus
from nerkit.text.offsets import joined
from nerkit.training import students
from nerkit.training.dev import evaluated
from nerkit.training.teacher import Lessons, lessons

ENCODERS = {
    "ncbi-disease": "hf:FacebookAI/roberta-base",
    "mit-movie": "hf:FacebookAI/roberta-base",
    "turkish-wiki-tr": "hf:FacebookAI/xlm-roberta-base",
    "weibo-zh": "hf:google-bert/bert-base-chinese",
}
WAYS = ("labelled", "unlabelled", "teacher")


def prepare(corpora: Path, name: str, sample: int, folder: Path) -> None:
    """Write train.conll, dev.conll and raw.txt. A corpus with no dev file gives up training sentences."""
    splits = CORPORA[name]
    sentences = read_sentences(corpora / splits.train[0])
    if splits.dev:
        dev = read_sentences(corpora / splits.dev)
    else:
        random.Random(0).shuffle(sentences)
        dev, sentences = sentences[:1000], sentences[1000:]
    drawn = random.Random(sample).sample(sentences, min(4200, len(sentences)))
    folder.mkdir(parents=True, exist_ok=True)
    for part, chosen in [("train", drawn[:200]), ("dev", dev)]:
        (folder / f"{part}.conll").write_text(conll_text(Document(chosen)), "utf-8")
    (folder / "raw.txt").write_text("".join(f"{joined(each.tokens)}\n" for each in drawn[200:]), "utf-8")


def measure(name: str, way: str, sample: int, folder: Path, test: Path) -> dict[str, float]:
    kept, result = folder / "teacher.npz", {}

    def kept_lessons(run, teacher, *others) -> Lessons:
        """The teacher is fine-tuned once for each sample, and scored on test with no bonus, as is usual."""
        if not kept.exists():
            found = lessons(run, teacher, *others)
            np.savez(kept, *found, evaluated(teacher.source(), read_corpus(test).documents).score)
        *found, score = np.load(kept).values()
        result["encoder"] = 100 * float(score)
        return Lessons(*found)

    options = {} if way == "labelled" else {"unlabelled": folder / "raw.txt"}
    options |= {"teacher": ENCODERS[name]} if way == "teacher" else {}
    started = time.process_time()
    with patch.object(students, "lessons", kept_lessons):
        dev = nerkit.train(folder / "train.conll", folder / way, folder / "dev.conll", seed=sample, **options)
    result |= {"dev": 100 * dev, "seconds": time.process_time() - started}
    return result | {way: 100 * nerkit.evaluate(test, folder / way).f1}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", choices=ENCODERS, default=list(ENCODERS))
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument("--samples", nargs="+", type=int, default=[1, 2, 3])
    arguments = parser.parse_args()
    columns = [*arguments.ways, *["encoder"] * ("teacher" in arguments.ways)]
    print(f"| | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name in arguments.only:
        scores: list[dict[str, float]] = [{} for _ in arguments.samples]
        for sample, own in zip(arguments.samples, scores, strict=True):
            prepare(arguments.corpora, name, sample, folder := arguments.work / f"{name}-{sample}")
            for way in arguments.ways:
                if not (path := folder / f"{way}.json").exists():
                    test = arguments.corpora / CORPORA[name].test
                    path.write_text(json.dumps(measure(name, way, sample, folder, test)))
                own |= json.loads(path.read_text())
        means = (f"{fmean(own[column] for own in scores):.1f}" for column in columns)
        print(f"| {name} | {' | '.join(means)} |", flush=True)


if __name__ == "__main__":
    main()
