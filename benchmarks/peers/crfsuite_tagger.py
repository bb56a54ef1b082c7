"""A feature-template CRF on python-crfsuite, with the usual window features.

python benchmarks/peers/crfsuite_tagger.py MODEL < text > conll
"""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import pycrfsuite

TOKEN = re.compile(r"\w+(?:[-.,]\w+)*|'s\b|\S")
SENTENCE_BREAK = re.compile(r"(?<=[^A-Z][.!?])\s+(?=[A-Z\"])")
SETTINGS = {"c1": 0.1, "c2": 0.1, "max_iterations": 100, "feature.possible_transitions": True}


def shape(word: str) -> str:
    if word.isdigit():
        return "digits"
    if word.isupper():
        return "upper"
    if word.istitle():
        return "title"
    return "lower" if word.islower() else "other"


def features(tokens: list[str]) -> list[list[str]]:
    """Each token's affixes, and the words, word pairs and shapes up to two tokens either side."""
    words = ["<s>", "<s>", *(token.lower() for token in tokens), "</s>", "</s>"]
    shapes = ["<s>", "<s>", *map(shape, tokens), "</s>", "</s>"]
    return [
        [
            "bias",
            f"w={words[i]}",
            f"prefix2={words[i][:2]}",
            f"prefix3={words[i][:3]}",
            f"suffix2={words[i][-2:]}",
            f"suffix3={words[i][-3:]}",
            f"w-2={words[i - 2]}",
            f"w-1={words[i - 1]}",
            f"w+1={words[i + 1]}",
            f"w+2={words[i + 2]}",
            f"w-1|w={words[i - 1]}|{words[i]}",
            f"w|w+1={words[i]}|{words[i + 1]}",
            f"shape={shapes[i]}",
            f"shape-2={shapes[i - 2]}",
            f"shape-1={shapes[i - 1]}",
            f"shape+1={shapes[i + 1]}",
            f"shape+2={shapes[i + 2]}",
        ]
        for i in range(2, len(words) - 2)
    ]


def train(examples: Iterable[tuple[list[str], list[str]]], model: Path) -> None:
    """Fit pairs of tokens and tags by L-BFGS with an elastic net."""
    trainer = pycrfsuite.Trainer(params=SETTINGS, verbose=False)
    for tokens, tags in examples:
        trainer.append(features(tokens), tags)
    trainer.train(str(model))


class Tagger:
    def __init__(self, model: Path) -> None:
        self.crf = pycrfsuite.Tagger()
        self.crf.open(str(model))

    def tag(self, tokens: list[str]) -> list[str]:
        return self.crf.tag(features(tokens))


def sentences(lines: Iterable[str]) -> Iterator[list[str]]:
    for line in lines:
        yield from filter(None, map(TOKEN.findall, SENTENCE_BREAK.split(line)))


def main() -> None:
    tagger = Tagger(Path(sys.argv[1]))
    for tokens in sentences(sys.stdin):
        rows = zip(tokens, tagger.tag(tokens), strict=True)
        print("".join(f"{token}\t{tag}\n" for token, tag in rows))


if __name__ == "__main__":
    main()
