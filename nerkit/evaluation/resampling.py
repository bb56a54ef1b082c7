"""How much F1 depends on the choice of test text: a bootstrap interval, and a paired test.

A unit is a document or a sentence, given as its counts. Units with equal counts are interchangeable, so
a resample draws how many there are of each kind, and its cost hardly grows with the corpus.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nerkit.evaluation.scores import Counts

RESAMPLES = 2000
LEVEL = 0.95
FEWEST_UNITS = 10  # with fewer, resamples are so alike that an interval would claim too much


class Interval(NamedTuple):
    low: float
    high: float


def f1_interval(units: Sequence[Counts]) -> Interval | None:
    if len(units) < FEWEST_UNITS:
        return None
    resampled, counted = _middle(_f1(_resampled_totals(units))), _wilson(Counts.sum(units))
    # A small sample with hardly any mistakes, or hardly any hits, scores alike in every resample.
    return (
        Interval(min(resampled.low, counted.low), max(resampled.high, counted.high)) if counted else resampled
    )


def _wilson(total: Counts) -> Interval | None:
    """Wilson's interval for the share of all spans, gold or predicted, that are both; as F1."""
    spans = total.gold + total.predicted - total.correct
    if not spans or min(total.correct, spans - total.correct) >= FEWEST_UNITS:
        return None
    z = NormalDist().inv_cdf((1 + LEVEL) / 2)
    reach = z * (total.correct * (1 - total.correct / spans) + z**2 / 4) ** 0.5
    shares = ((total.correct + z**2 / 2 + sign * reach) / (spans + z**2) for sign in (-1, 1))
    return Interval(*(min(max(2 * share / (1 + share), 0), 1) for share in shares))


def difference_interval(first: Sequence[Counts], second: Sequence[Counts]) -> Interval | None:
    """The interval for the first F1 less the second, with both systems scored on each resample."""
    if len(first) < FEWEST_UNITS:
        return None
    totals = _resampled_totals(_paired(first, second))
    return _middle(_f1(totals[:, :3]) - _f1(totals[:, 3:]))


def p_value(first: Sequence[Counts], second: Sequence[Counts]) -> float:
    """How often the gap in F1 is as wide, either way, when the systems swap a random half of their units."""
    kinds, sizes = _kinds(_paired(first, second))
    ones, others = kinds[:, :3], kinds[:, 3:]
    one, other = sizes @ ones, sizes @ others
    moved = np.random.default_rng(0).binomial(sizes, 0.5, (RESAMPLES, len(sizes))) @ (others - ones)
    gaps = np.abs(_f1(one + moved) - _f1(other - moved))
    as_wide = np.count_nonzero(gaps >= abs(_f1(one) - _f1(other)) - 1e-12)
    return (int(as_wide) + 1) / (RESAMPLES + 1)


def _paired(first: Sequence[Counts], second: Sequence[Counts]) -> list[tuple[int, ...]]:
    return [(*one, *other) for one, other in zip(first, second, strict=True)]


def _kinds(units: Iterable[tuple[int, ...]]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The distinct units, and how many there are of each."""
    kinds, sizes = zip(*sorted(Counter(units).items()), strict=True)
    return np.array(kinds), np.array(sizes)


def _resampled_totals(units: Sequence[tuple[int, ...]]) -> NDArray[np.int64]:
    kinds, sizes = _kinds(units)
    return np.random.default_rng(0).multinomial(len(units), sizes / len(units), RESAMPLES) @ kinds


def _f1(totals: NDArray[np.int64]) -> NDArray[np.float64]:
    gold, predicted, correct = totals.T
    return 2 * correct / np.maximum(gold + predicted, 1)


def _middle(values: NDArray[np.float64]) -> Interval:
    ordered, tail = np.sort(values), round(RESAMPLES * (1 - LEVEL) / 2)
    return Interval(float(ordered[tail]), float(ordered[-1 - tail]))
