"""Stretches of one text, told apart and gathered by their code points, with no string made for each."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from nerkit.arrays import Array, distinct, ranges

# A factor for each place in a word. They differ from run to run, so no text can be made to collide.
_FACTORS = np.frombuffer(os.urandom(8 * 256), np.uint64) | np.uint64(1)


def codes_of(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def gathered(text: str, starts: Array, sizes: Array) -> str:
    """The stretches of these sizes, end to end."""
    return str(codes_of(text).take(ranges(starts, sizes)).data, "utf-32-le", "surrogatepass")


def strings(text: str, starts: Array, ends: Array) -> list[str]:
    return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


@dataclass(frozen=True)
class Words:
    """Distinct words, each as one place where the text has it."""

    text: str
    starts: Array
    ends: Array
    keys: Array  # 64-bit hashes, which hold for this process only

    @classmethod
    def of(cls, words: Sequence[str]) -> "Words":
        sizes = np.fromiter(map(len, words), np.intp, len(words))
        text, ends = "".join(words), sizes.cumsum()
        return cls(text, ends - sizes, ends, _keys(text, ends - sizes, ends))

    @classmethod
    def among(cls, text: str, starts: Array, ends: Array) -> tuple["Words", Array]:
        """The words of stretches that follow each other, and each stretch's place among them."""
        keys = _keys(text, starts, ends)
        examples, places = distinct(keys)
        return cls(text, starts[examples], ends[examples], keys[examples]), places

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def sizes(self) -> Array:
        return self.ends - self.starts

    def strings(self, some: Array | slice = slice(None)) -> list[str]:
        return strings(self.text, self.starts[some], self.ends[some])


def _keys(text: str, starts: Array, ends: Array) -> Array:
    if not len(starts):
        return np.zeros(0, np.uint64)
    first, stop = starts[0], ends[-1]
    places = np.arange(first, stop) - starts.repeat(np.append(starts[1:], stop) - starts)
    terms = np.zeros(stop - first + 1, np.uint64)
    np.multiply(_FACTORS.take(places, mode="clip"), codes_of(text[first:stop]) + 1, out=terms[1:])
    totals = terms.cumsum(out=terms)
    return totals[ends - first] - totals[starts - first] + _FACTORS[-1]


class Translation:
    """Each character of a text as the Latin-1 character for its kind, which is worked out when first met."""

    def __init__(self, kind_of: Callable[[str], str]) -> None:
        self._kind_of, self._known = kind_of, np.zeros(sys.maxunicode + 1, np.uint8)

    def __call__(self, text: str) -> str:
        codes = codes_of(text)
        kinds = self._known.take(codes)
        if not kinds.all():
            for code in set(codes[kinds == 0].tolist()):
                self._known[code] = ord(self._kind_of(chr(code)))
            kinds = self._known.take(codes)
        return str(kinds.data, "latin-1")
