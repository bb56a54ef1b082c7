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


def hash_order(keys: Array) -> Array:
    """The order of 64-bit hashes by their high bits. The low bits carry each one's place through the sort."""
    low = np.uint64(2 ** len(keys).bit_length() - 1)
    placed = keys & ~low | np.arange(len(keys), dtype=np.uint64)
    placed.sort()  # ten times as fast as `argsort`
    return (placed & low).view(np.int64)


def distinct(keys: Array) -> tuple[Array, Array]:
    """One place of each distinct hash, and each hash's number among them."""
    order = hash_order(keys)
    in_order, is_new, numbers = keys.take(order), np.ones(len(keys), bool), np.empty_like(order)
    np.not_equal(in_order[1:], in_order[:-1], out=is_new[1:])
    numbers[order] = is_new.cumsum() - 1
    return order[is_new], numbers


def union(*arrays: Array) -> Array:
    """Their distinct values, in order. `np.unique` is slower, and slow to load."""
    values = np.sort(np.concatenate(arrays))
    return np.concatenate([values[:1], values[1:][values[1:] != values[:-1]]])
