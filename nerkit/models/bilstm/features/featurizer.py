"""The network's inputs: what depends on a word alone, and what depends on where it stands."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from nerkit.arrays import Array, distinct
from nerkit.models.bilstm.features.keys import FACTORS, Index, Spellings, hashed, salted
from nerkit.models.bilstm.features.lexicon import Lexicon
from nerkit.models.bilstm.features.spelling import shape_keys, suffix_keys
from nerkit.models.bilstm.features.vectors import Vectors, WordVectors
from nerkit.text.batch import Batch


class Inputs(NamedTuple):
    """For each word or token, its rows in the trainable table and its pretrained vectors."""

    rows: Array
    vectors: Array


@dataclass(frozen=True)
class Featurizer:
    by_character: bool
    shapes: bool
    vectors: tuple[Vectors, ...] = ()
    lexicon: Lexicon | None = None
    # One vocabulary, and so one table, serves words, shapes, suffixes, bigrams, matches and extra columns.
    vocabulary: Index = field(default_factory=lambda: Index.of(np.zeros(0), np.zeros(0)))

    def word_keys(self, words: Spellings) -> Array:
        """[words, kinds], the word itself first."""
        keys = [hashed(words.folded)]
        if self.shapes:
            keys.append(salted(shape_keys(words), "shape"))
        if self.shapes and not self.by_character:
            keys.append(salted(suffix_keys(words), "suffix"))
        return np.stack(keys, axis=1)

    def word_inputs(self, words: Spellings) -> Inputs:
        vectors = _joined([table(words) for table in self.vectors], len(words.words))
        return Inputs(self.vocabulary[self.word_keys(words)], vectors)

    def context(self, batch: Batch) -> tuple[Array, Array]:
        """[tokens, kinds] of keys for bigrams, lexicon matches and extra columns; and their vectors."""
        keys = [
            salted(hashed(Spellings(values).codes), f"column {n}") for n, values in enumerate(batch.columns)
        ]
        vectors = []
        if self.by_character:
            words = Spellings(batch.words)
            room = batch.lengths.cumsum().repeat(batch.lengths) - np.arange(len(batch.tokens))
            keys += [*salted(_bigrams(hashed(words.folded)[batch.tokens], room), "bigram")]
            if self.lexicon:
                matches, kinds = self.lexicon.match(words.lower[batch.tokens, 0], room)
                keys += [*salted(matches, "match"), *salted(kinds, "kind")]
                tables = [table for table in self.vectors if isinstance(table, WordVectors)]
                vectors = [table.at(rows) for table in tables for rows in table.index[matches]]
        stacked = np.array(keys, np.uint64).reshape(len(keys), len(batch.tokens)).T
        return stacked, _joined(vectors, len(batch.tokens))

    def context_inputs(self, batch: Batch) -> Inputs:
        keys, vectors = self.context(batch)
        return Inputs(self.vocabulary[keys], vectors)

    def coverage(self, words: Spellings) -> tuple[Array, Array]:
        """Whether each word was in the training data, and whether it has a pretrained vector."""
        covered = [np.zeros(len(words.words), bool), *(table.covers(words) for table in self.vectors)]
        return self.vocabulary[self.word_keys(words)[:, 0]] > 0, np.any(covered, axis=0)


def memory_inputs(word_keys: Array, passages: Array, lengths: Array) -> dict[str, Array]:
    """For each token: a number for its word in its passage, that word's other uses, its passage and size."""
    passage = (passages - passages[0]).repeat(lengths)
    keys = word_keys + passage.astype(np.uint64) * FACTORS[-2]
    _, groups = distinct(keys)
    others, sizes = np.bincount(groups)[groups, None] - 1, np.bincount(passage)[passage, None]
    return {"groups": groups, "others": others.astype("f4"), "passages": passage, "sizes": sizes.astype("f4")}


def _bigrams(keys: Array, room: Array) -> Array:
    """Each character paired with the one before it and with the one after. 0 is a sentence's edge."""
    after = np.where(room > 1, np.roll(keys, -1), 0)
    before = np.roll(np.where(room > 1, keys, 0), 1)
    return np.stack([before + keys * FACTORS[0], keys + after * FACTORS[0]])


def _joined(vectors: list[Array], count: int) -> Array:
    return vectors[0] if len(vectors) == 1 else np.hstack([np.zeros((count, 0), np.float32), *vectors])
