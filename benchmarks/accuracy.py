"""Train and score the models behind a table of docs/benchmarks.md, and print that table.

    python benchmarks/accuracy.py TABLE CORPORA VECTORS WORK [--only ROW ...] [--seeds 1 2 3] [--device D]

VECTORS holds spacy-en.bin and spacy-zh.bin (see spacy_vectors.py), jieba's dictionary as jieba.txt, and
encoded-zh.bin (see encoded_vectors.py).
Models and scores stay in WORK, so a run that was cut off goes on, and two can share the rows.
"""

import argparse
import json
import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from corpora import CORPORA
from tables import TABLES, Row

import nerkit
from nerkit.documents import Document, sentences_of
from nerkit.evaluation.comparison import compare, total
from nerkit.formats.reading import read_corpus


def measure(row: Row, seed: int, arguments: argparse.Namespace, folder: Path) -> dict[str, Any]:
    def located(names: tuple[str, ...]) -> list[Any]:
        return [name if name.startswith("hf:") else arguments.vectors / name for name in names]

    splits, model = CORPORA[row.corpus], folder / "model"
    files = {"train": splits.train, "dev": [splits.dev] if splits.dev else [], "test": [splits.test]}
    paths = {part: [arguments.corpora / name for name in names] for part, names in files.items()}
    if row.prepare:
        paths = {part: [row.prepare(path, part, folder) for path in found] for part, found in paths.items()}
    options = {"start": "scratch", "seed": seed, "device": arguments.device} | row.options
    started = time.perf_counter()
    outside = {"vectors": located(row.vectors), "lexicon": located(row.lexicon)}
    dev = nerkit.train(paths["train"], model, *paths["dev"], **outside, **options)
    result = {"minutes": (time.perf_counter() - started) / 60, "dev": 100 * dev}
    test = nerkit.evaluate(paths["test"][0], model)
    result |= {"test": 100 * test.score, "ECE": test.calibration_error}
    result |= {name: 100 * counts.f1 for name, counts in (test.depths | test.word_groups).items()}
    if "alone" in TABLES[arguments.table][0]:
        result["alone"] = 100 * on_lone_sentences(model, paths["test"][0])
    return result


def on_lone_sentences(model: Path, test: Path) -> float:
    gold = [Document([sentence]) for sentence in sentences_of(read_corpus(test).documents)]
    found = sentences_of(nerkit.load(model).predict(gold, scores=False))
    return total(compare(gold, (sentence.spans for sentence in found))).f1


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("table", choices=TABLES)
    for name in ("corpora", "vectors", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", nargs="+", metavar="ROW")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1])
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--epochs", type=int)
    arguments = parser.parse_args()
    columns, rows = TABLES[arguments.table]
    print(f"| | {' | '.join(columns)} | test by seed |\n|---|{'--:|' * len(columns)}---|")
    for name in arguments.only or rows:
        row, results = rows[name], []
        if arguments.epochs:
            row = replace(row, options=row.options | {"epochs": arguments.epochs})
        for seed in arguments.seeds:
            path = arguments.work / arguments.table / f"{name}-{seed}" / "scores.json"
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(json.dumps(measure(row, seed, arguments, path.parent)))
            results.append(json.loads(path.read_text()))
        means = {key: fmean(result.get(key) or 0 for result in results) for key in columns}
        cells = [f"{mean:.{3 if key == 'ECE' else 2}f}" if mean else "-" for key, mean in means.items()]
        by_seed = ", ".join(f"{result['test']:.2f}" for result in results)
        print(f"| {name} | {' | '.join(cells)} | {by_seed} |", flush=True)


if __name__ == "__main__":
    main()
