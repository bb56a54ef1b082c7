"""Label 200 sentences in rounds of 50 with `--pick`, against 200 drawn at random.

python benchmarks/picking.py CORPORA [--seeds 1,2,3] [--epochs N] [--round-epochs N]

A corpus's labels stand in for the person who labels. The seed draws the pool of unlabelled sentences. The
first round is picked by the bundled model, as a new user's is. Training has the default settings, unless
`--epochs` shortens the two runs that are scored, or `--round-epochs` those whose models only pick.
"""

import argparse
import random
import tempfile
from pathlib import Path
from statistics import fmean

from corpora import read_sentences

import nerkit
from nerkit.documents import Document, Sentence
from nerkit.formats.columns.writer import conll_text
from nerkit.runtime.picking import pick
from nerkit.text.offsets import joined

CORPORA = {"ncbi-disease": "ncbi-disease/{}.tsv", "mit-movie": "typed-en/mit-movie/{}.conll.gz"}
POOL, ROUNDS, ROUND = 4000, 4, 50


def trained(sentences: list[Sentence], folder: Path, seed: int, epochs: int | None) -> nerkit.Tagger:
    folder.mkdir()
    (folder / "train.conll").write_text(conll_text(Document(sentences)), "utf-8")
    nerkit.train(folder / "train.conll", folder / "model", seed=seed, epochs=epochs)
    return nerkit.load(folder / "model", threads=1)


def picked(pool: list[Sentence], folder: Path, seed: int, epochs: int | None) -> list[Sentence]:
    texts, labelled = [(sentence, joined(sentence.tokens)) for sentence in pool], []
    for number in range(ROUNDS):
        tagger = trained(labelled, folder / str(number), seed, epochs) if labelled else nerkit.load(threads=1)
        labelled += pick(tagger, [texts], ROUND, [joined(sentence.tokens) for sentence in labelled])
    return labelled


def figures(corpus: Path, seed: int, epochs: int | None, round_epochs: int | None) -> list[float]:
    """The F1 and the tokens of the random sentences, and then of the picked ones."""
    pool = random.Random(seed).sample(read_sentences(Path(str(corpus).format("train"))), POOL)
    found = []
    with tempfile.TemporaryDirectory() as folder:
        choices = {"random": pool[: ROUNDS * ROUND], "picked": picked(pool, Path(folder), seed, round_epochs)}
        for name, sentences in choices.items():
            tagger = trained(sentences, Path(folder, name), seed, epochs)
            f1 = nerkit.evaluate(str(corpus).format("test"), tagger).f1
            found += 100 * f1, sum(len(sentence.tokens) for sentence in sentences)
    return found


def show(name: str, rows: list[list[float]]) -> None:
    base, base_tokens, f1, tokens = map(fmean, zip(*rows, strict=True))
    cells = f"{base:.1f} | {f1:.1f} | {f1 - base:+.1f} | {base_tokens:,.0f} | {tokens:,.0f}"
    print(f"| {name} | {cells} | {tokens / base_tokens - 1:+.0%} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--seeds", default="1,2,3")
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--round-epochs", type=int)
    arguments = parser.parse_args()
    print("| Corpus | Random F1 | Picked F1 | Gain | Random tokens | Picked tokens | More tokens |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    rows: dict[str, list[list[float]]] = {name: [] for name in CORPORA}
    for seed in map(int, arguments.seeds.split(",")):
        for name, pattern in CORPORA.items():
            rows[name].append(
                figures(arguments.corpora / pattern, seed, arguments.epochs, arguments.round_epochs)
            )
            show(f"{name}, seed {seed}", rows[name][-1:])
    for name, own in {**rows, "mean": [row for some in rows.values() for row in some]}.items():
        show(name, own)
