"""The tokens that are `O` on the best path for certain, which Viterbi need not look at.

A run of other tags is on the best path only if it scores at least what `O`s in its place would. What one
token can add to that gain has a bound. If those bounds sum to less than 0 over every run through a token, the
token is `O`. That settles most tokens, at the cost of one look at their emissions.
"""

from typing import Literal

import numpy as np

from nerkit.arrays import Array, owners, starts_of
from nerkit.crf.moves import EDGE
from nerkit.crf.tagset import OUT

_WORST_LOSS = 20.0  # a token that loses more counts as losing this, so that no sum is infinite
_ROUNDING = 0.01
_CELLS_AT_ONCE = 100_000  # which stay in the processor's cache


def most_by_moves(transitions: Array) -> Array:
    """For each tag in a run, the most that its share of the moves can score above the moves of an `O`."""
    ends, tags = [OUT, EDGE], slice(OUT + 1, EDGE)
    if not np.isfinite(transitions[[OUT, OUT, EDGE], [OUT, EDGE, OUT]]).all():
        return np.zeros(0)
    leaving = np.nan_to_num((transitions[tags, ends] - transitions[OUT, ends]).max(axis=1), neginf=0)
    entering = transitions[ends, tags] - transitions[ends, OUT, None]
    inside = transitions[tags, tags] - transitions[OUT, OUT] - leaving[:, None]
    return np.vstack([entering, inside]).max(axis=0) + leaving


def in_doubt(emissions: Array, by_moves: Array, lengths: Array) -> Array:
    """Whether each token may have another tag than `O` on the best path."""
    if not len(by_moves):
        return np.ones(len(emissions), bool)
    rows = _CELLS_AT_ONCE // len(by_moves) + 1
    order: Literal["C", "F"] = "F" if len(by_moves) < 64 else "C"  # NumPy is slow along short rows
    blocks = (emissions[start : start + rows, OUT + 1 :] for start in range(0, len(emissions), rows))
    gains = np.concatenate([np.add(block, by_moves, order=order).max(axis=1) for block in blocks])
    gains -= emissions[:, OUT]
    enough = _WORST_LOSS * lengths  # to leave a whole sentence in doubt, as a token does that cannot be `O`
    # A loss before each sentence keeps the runs of its neighbours out of it.
    places, steps = np.arange(len(gains)) + owners(lengths) + 1, np.empty(len(gains) + len(lengths))
    steps[starts_of(lengths + 1)] = -1e6
    steps[places] = np.fmin(np.maximum(gains, -_WORST_LOSS), enough.repeat(lengths))
    totals = steps.cumsum()
    lowest_before, highest_after = np.minimum.accumulate(totals), np.maximum.accumulate(totals[::-1])[::-1]
    return highest_after[places] - lowest_before[places - 1] > -_ROUNDING
