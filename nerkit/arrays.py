"""Sentences live end to end in flat arrays, with a second array of their lengths."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def starts_of(lengths: Array) -> Array:
    """Where each run begins: [2, 3, 1] gives [0, 2, 5]."""
    return lengths.cumsum() - lengths


def owners(lengths: Array) -> Array:
    """The run that each item belongs to: [2, 3, 1] gives [0, 0, 1, 1, 1, 2]."""
    return np.arange(len(lengths)).repeat(lengths)


def ranges(starts: Array, lengths: Array) -> Array:
    """The ranges `start:start + length`, end to end: [10, 20] and [2, 3] give [10, 11, 20, 21, 22]."""
    shifts = (starts - starts_of(lengths)).repeat(lengths)
    shifts += np.arange(len(shifts))
    return shifts


def distinct(hashes: Array) -> tuple[Array, Array]:
    """One place of each distinct 64-bit hash, and each hash's number among them. It needs no sort."""
    bits = len(hashes).bit_length() + 1
    table, chosen = np.empty(2**bits, np.intp), np.empty(len(hashes), np.intp)
    waiting = places = np.arange(len(hashes))
    own = hashes
    while len(waiting):
        # Each slot goes to the last to ask for it. Those with another hash try again.
        slots = (own >> (64 - bits)).view(np.int64)
        table[slots] = waiting
        chosen[waiting] = winners = table.take(slots)
        waiting = waiting[hashes.take(winners) != hashes.take(waiting)]
        own = hashes.take(waiting) * np.uint64(2 * len(waiting) + 1)
    is_chosen = chosen == places
    return is_chosen.nonzero()[0], is_chosen.cumsum().take(chosen) - 1


def union(*arrays: Array) -> Array:
    """Their distinct values, in order. `np.unique` is slower, and slow to load."""
    values = np.sort(np.concatenate(arrays))
    return np.concatenate([values[:1], values[1:][values[1:] != values[:-1]]])
