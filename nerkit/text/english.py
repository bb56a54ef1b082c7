"""Whether text in Latin letters is English: a logistic regression on runs of four characters.

Besides a text's first three letters, only words that begin with a small letter count, so that names do not
make it foreign. With too little evidence a text is English.
scripts/build_detector.py fits the weights.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from nerkit.arrays import Array, starts_of
from nerkit.text.shapes import SMALL, shape

WEIGHTS = Path(__file__).with_suffix(".bin")  # a signed byte for each key
KEY_BITS = 18
FOREIGN = 48  # the sum of weights above which a text is not English

_PARTICLE = 3  # letters
_GAP = "    "  # no run reaches from one text into the next
_IS_SMALL = np.array([chr(code) == SMALL or "a" <= chr(code) <= "z" for code in range(256)])


def are_english(texts: Sequence[str]) -> list[bool]:
    keys, starts = keys_of(texts)
    sums = np.add.reduceat(_weights().take(keys), starts, dtype=np.int32).tolist()
    return [total <= FOREIGN or _is_all_names(text) for total, text in zip(sums, texts, strict=True)]


def _is_all_names(text: str) -> bool:
    """One short word may be a part of a name, as `van` is."""
    return sum([len(word) for word in text.split() if word[0].islower()]) <= _PARTICLE


def keys_of(texts: Sequence[str]) -> tuple[Array, Array]:
    """A key for the run at each place, or 0 where it does not count; and where each text's keys start."""
    shapes = shape(f" {_GAP.join(texts)}{_GAP}  ").encode("latin-1")
    codes = np.frombuffer(shapes, np.uint8)
    runs = np.ndarray(len(shapes) - 3, "<u4", shapes, strides=(1,))
    spaces = (codes[: len(runs)] <= ord(" ")).nonzero()[0]
    counts = _IS_SMALL.take(codes.take(spaces[:-1] + 1)).repeat(spaces[1:] - spaces[:-1])
    starts = starts_of(np.fromiter(map(len, texts), np.intp, len(texts)) + len(_GAP))
    counts[starts] = True
    return (runs[:-1] * np.uint32(2654435761) >> (32 - KEY_BITS)) * counts, starts


@cache
def _weights() -> Array:
    return np.fromfile(WEIGHTS, np.int8)
