"""Word knowledge for models that read characters, after SoftLexicon (Ma et al. 2020).

Text is not segmented. Each character learns of the longest listed word that begins at it, of the longest
that runs through it and of the longest that ends at it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nerkit.arrays import Array
from nerkit.models.bilstm.features.keys import FACTORS, Index

LONGEST_WORD = 8
_SIEVE_BITS = 22


@dataclass(frozen=True)
class Lexicon:
    index: Index  # its "rows" are each word's class: a number for its part of speech and frequency

    @cached_property
    def _sieve(self) -> Array:
        """True for the top bits of every key. It spares most strings the search."""
        sieve = np.zeros(2**_SIEVE_BITS, bool)
        sieve[self.index.keys >> (64 - _SIEVE_BITS)] = True
        return sieve

    def match(self, characters: Array, room: Array) -> tuple[Array, Array]:
        """The keys and the kinds of the words around each character: [3, characters] each, 0 for none.

        `room` counts the characters from each one to the end of its sentence. A kind is a class and a length.
        """
        words, kinds = np.zeros((2, 3, len(characters)), np.uint64)
        keys = characters * FACTORS[0]
        for length in range(2, LONGEST_WORD + 1):
            keys = keys[:-1] + characters[length - 1 :] * FACTORS[length - 1]
            starts = np.flatnonzero(self._sieve[keys >> (64 - _SIEVE_BITS)] & (room[: len(keys)] >= length))
            classes = self.index[keys[starts]]
            starts, kind = starts[classes > 0], classes[classes > 0] * 8 + min(length, 5)
            for place in range(length if len(starts) else 0):
                slot = 0 if place == 0 else 2 if place == length - 1 else 1
                words[slot, starts + place] = keys[starts]
                kinds[slot, starts + place] = kind
        return words, kinds
