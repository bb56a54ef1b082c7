"""Precision, recall and F1. An entity is correct only if its start, end and label all are."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nerkit.documents import Sentence, Span


class Counts(NamedTuple):
    """Numbers of entities, and the scores that follow from them. A score with nothing to count is 0."""

    gold: int = 0
    predicted: int = 0
    correct: int = 0

    @classmethod
    def sum(cls, parts: Iterable["Counts"]) -> "Counts":
        return cls(*map(sum, zip(*parts, strict=True)))

    @property
    def precision(self) -> float:
        return self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.gold + self.predicted, 1)


def identity(span: Span) -> tuple[int, int, str]:
    return span.start, span.end, span.label


def judgeable(predicted: Sequence[Span], gold: Sentence, annotates: frozenset[str] | None) -> list[Span]:
    """The predictions that partial gold can judge.

    It has nothing to say about a label that it does not annotate, or a span whose tags are all unknown.
    """
    if annotates is None and not gold.unknown:
        return list(predicted)
    known, unknown = set(map(identity, gold.spans)), set(gold.unknown)
    return [
        span
        for span in predicted
        if identity(span) in known
        or ((annotates is None or span.label in annotates) and not unknown.issuperset(range(*span[:2])))
    ]
