"""Pretrained vectors as a model keeps them: cut down by PCA, a byte a number, and never trained."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nerkit.arrays import Array, starts_of
from nerkit.models.bilstm.features.keys import Index, Spellings, hashed
from nerkit.models.bilstm.features.pieces import LibraryPieces, WordPieces, splitter_for

# What one unit of a stored number is worth. Coarse steps cost no accuracy, and deflate to four bits a number.
_STEP = np.float32(1 / 8)


class Compressor:
    """Turns vectors like those of `sample` into their main components, as bytes."""

    def __init__(self, sample: Array, width: int) -> None:
        self.mean = sample.mean(axis=0)
        centred = sample - self.mean
        variances, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64) / len(sample))
        spreads = np.sqrt(variances[::-1][:width].clip(1e-12))
        # Halfway to whitening: the first components no longer drown the rest, and noise stays small.
        scales = 0.5 / np.sqrt(spreads * spreads.mean()) / _STEP
        self.projection = (axes[:, ::-1][:, :width] * scales).astype(np.float32)

    def __call__(self, vectors: Array) -> Array:
        return np.rint((vectors - self.mean) @ self.projection).clip(-127, 127).astype(np.int8)


@dataclass(frozen=True)
class WordVectors:
    """A vector for each listed word, or else for its lower-case form. Row 0 is zeros."""

    index: Index
    table: Array

    @property
    def width(self) -> int:
        return self.table.shape[1]

    def rows(self, words: Spellings) -> Array:
        exact, lower = self.index[hashed(np.stack([words.codes, words.lower]))]
        return np.where(exact, exact, lower)

    def covers(self, words: Spellings) -> Array:
        return self.rows(words) > 0

    def at(self, rows: Array) -> Array:
        return self.table.take(rows, axis=0) * _STEP

    def __call__(self, words: Spellings) -> Array:
        return self.at(self.rows(words))


@dataclass(frozen=True)
class SubwordVectors:
    """For any word, the vectors of its first piece, of its last piece, and their mean over all its pieces."""

    tokenizer: Array  # a Hugging Face tokenizer.json, deflated
    table: Array  # with a last row of zeros, for words that have no piece

    def __reduce__(self) -> tuple[Any, ...]:
        return SubwordVectors, (self.tokenizer, self.table)

    @property
    def width(self) -> int:
        return 3 * self.table.shape[1]

    @cached_property
    def _splitter(self) -> WordPieces | LibraryPieces:
        return splitter_for(zlib.decompress(self.tokenizer.tobytes()).decode())

    def _pieces(self, words: Spellings) -> tuple[Array, Array]:
        # In capitals a word falls into meaningless letters. Short ones are likely to be acronyms.
        plain = [w[:48] if w.isascii() else w[:48].encode(errors="replace").decode() for w in words.words]
        return self._splitter([word.title() if len(word) > 3 and word.isupper() else word for word in plain])

    def covers(self, words: Spellings) -> Array:
        """Every word has a vector, but only a word of one piece has its own."""
        pieces, counts = self._pieces(words)
        return (counts == 1) & (np.append(pieces, 0)[starts_of(counts)] != self._splitter.unknown)

    def can_spell(self, words: Spellings) -> Array:
        """Whether there are pieces for each word, which there are not in a script that the table lacks."""
        pieces, counts = self._pieces(words)
        return (counts > 0) & (np.append(pieces, 0)[starts_of(counts)] != self._splitter.unknown)

    def __call__(self, words: Spellings) -> Array:
        pieces, counts = self._pieces(words)
        vectors = self.table.take(np.append(pieces, -1), axis=0)
        starts = np.where(counts, starts_of(counts), -1)
        joined = np.empty((len(counts), 3, self.table.shape[1]), np.float32)
        joined[:, 0], joined[:, 1] = vectors[starts], vectors[starts + np.maximum(counts - 1, 0)]
        total = vectors[starts].astype(np.int16)
        for place in range(1, counts.max(initial=0)):
            longer = np.flatnonzero(counts > place)
            total[longer] += vectors[starts[longer] + place]
        np.divide(total, np.maximum(counts, 1, dtype=np.float32)[:, None], out=joined[:, 2])
        joined *= _STEP
        return joined.reshape(len(counts), self.width)


Vectors = WordVectors | SubwordVectors
