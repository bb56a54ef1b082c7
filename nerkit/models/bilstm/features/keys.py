"""Look-up keys. Words become 64-bit hashes, so that tables load and are searched as arrays."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

import numpy as np

from nerkit.arrays import Array
from nerkit.text.escapes import unescaped

KEY_LENGTH = 24  # words that agree this far share a key
FACTORS = np.array([pow(0x9E3779B97F4A7C15, power + 1, 2**64) for power in range(KEY_LENGTH)], np.uint64)
_WORTH_A_TABLE = 1000  # keys in one search
_LONGEST_READ = 200  # normalising a run of marks takes time as the square of its length
# These end a name, as a bracket does. Corpora hardly show them, and NFKC would make two of them letters.
_SIGNS = dict.fromkeys("™℠®", ")")


def code_points(words: Sequence[str]) -> Array:
    """[words, KEY_LENGTH], padded with zeros."""
    return np.array(words, dtype=f"U{KEY_LENGTH}").view(np.uint32).reshape(-1, KEY_LENGTH)


def hashed(codes: Array) -> Array:
    return codes @ FACTORS[: codes.shape[-1]]


def salted(keys: Array, kind: str) -> Array:
    """Keys of one kind, so that the same string gives another key as a word than as a suffix."""
    return keys + np.uint64(zlib.crc32(kind.encode()) << 31)


def _plain(word: str) -> str:
    if "&" in word:
        word = unescaped(word)
    if word.isascii():
        return word
    return _SIGNS.get(word) or normalize("NFKC", word[:_LONGEST_READ])


class Spellings:
    """Words as look-ups see them: full-width, half-width, escaped and other compatible forms are one."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(map(_plain, words))
        self.codes = code_points(self.words)
        self.lower = code_points(list(map(str.lower, self.words)))

    @cached_property
    def lengths(self) -> Array:
        return np.count_nonzero(self.codes, axis=1)

    @cached_property
    def is_digit(self) -> Array:
        return (self.lower >= ord("0")) & (self.lower <= ord("9"))

    @cached_property
    def folded(self) -> Array:
        """Lower case, with every digit as 0."""
        return np.where(self.is_digit, np.uint32(ord("0")), self.lower)

    @property
    def memory_keys(self) -> Array:
        """Tokens that agree in this are uses of one word, to a document's memory."""
        return hashed(self.lower)


@dataclass(frozen=True)
class Index:
    """Maps keys to the rows of a table, whose row 0 is for all other keys."""

    keys: Array  # sorted
    rows: Array

    @classmethod
    def of(cls, keys: Array, rows: Array) -> "Index":
        """Where a key is repeated, its first row counts."""
        distinct, first = np.unique(keys, return_index=True)
        return cls(distinct.astype(np.uint64), rows[first].astype(np.int32))

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, keys: Array) -> Array:
        if not len(self):
            return np.zeros(keys.shape, np.int32)
        place = self._places(keys.ravel().astype(np.uint64, copy=False)).reshape(keys.shape)
        return self.rows.take(place, mode="clip") * (self.keys.take(place, mode="clip") == keys)

    def _places(self, keys: Array) -> Array:
        """Like `searchsorted`. Keys are hashes, so their top bits mostly tell the place at once."""
        if len(keys) < _WORTH_A_TABLE:
            return self.keys.searchsorted(keys)
        places = self._first_with.take(self._top_bits(keys))
        further = np.flatnonzero(self.keys.take(places, mode="clip") < keys)
        places[further] = self.keys.searchsorted(keys[further])
        return places

    def _top_bits(self, keys: Array) -> Array:
        return (keys >> (63 - len(self).bit_length())).view(np.int64)

    @cached_property
    def _first_with(self) -> Array:
        """For any top bits, the place of the first key that has those or higher ones."""
        counts = np.bincount(self._top_bits(self.keys) + 1, minlength=2 << len(self).bit_length())
        return counts.cumsum(dtype=np.int32)

    def grown(self, keys: Array) -> "Index":
        """This index, with a new row for each of the distinct `keys` that it lacks."""
        new = keys[self[keys] == 0]
        return Index.of(np.append(self.keys, new), np.append(self.rows, len(self) + 1 + np.arange(len(new))))
