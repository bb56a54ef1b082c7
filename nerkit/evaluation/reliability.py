"""Whether scores mean what they say: of the entities scored 0.8, four in five should be correct."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from nerkit.evaluation.mistakes import Match

BINS = 10


class Bin(NamedTuple):
    """The predictions whose scores lie in one tenth of the range."""

    predicted: int
    mean_score: float
    precision: float


def bins(matches: Iterable[Match]) -> list[Bin]:
    """The bins that hold a prediction, lowest first. There are none if predictions have no scores."""
    grouped = defaultdict(list)
    for kind, _, guess in matches:
        if guess and guess.score is not None:
            grouped[min(int(guess.score * BINS), BINS - 1)].append((guess.score, kind == "correct"))
    return [
        Bin(len(group), *(sum(values) / len(group) for values in zip(*group, strict=True)))
        for _, group in sorted(grouped.items())
    ]


def expected_error(bins: list[Bin]) -> float:
    """The gap between mean score and precision, averaged over predictions."""
    gaps = sum(each.predicted * abs(each.mean_score - each.precision) for each in bins)
    return gaps / sum(each.predicted for each in bins)
