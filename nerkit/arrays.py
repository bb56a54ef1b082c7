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
    return shifts + np.arange(len(shifts))
