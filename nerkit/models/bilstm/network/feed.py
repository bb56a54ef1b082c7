"""Batches as tensors. Features are worked out once for many sentences, which are then fed a few at a time."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from nerkit.arrays import owners
from nerkit.crf.grid import Grid
from nerkit.models.bilstm.features.featurizer import Featurizer, memory_inputs
from nerkit.models.bilstm.features.keys import Spellings
from nerkit.models.bilstm.features.spelling import characters
from nerkit.text.batch import Batch


class Feed(NamedTuple):
    # for each distinct word
    word_rows: Tensor
    word_vectors: Tensor
    characters: Tensor
    # for each token
    words: Tensor
    context_rows: Tensor
    context_vectors: Tensor
    sentences: Tensor
    groups: Tensor
    others: Tensor
    passages: Tensor
    sizes: Tensor
    cells: Tensor
    # [steps, lanes]
    grid: Tensor

    @property
    def memory(self) -> dict[str, Tensor]:
        return {"groups": self.groups, "others": self.others, "passages": self.passages, "sizes": self.sizes}

    def to(self, device: torch.device) -> "Feed":
        return Feed(*(tensor.to(device, non_blocking=True) for tensor in self))


class Feeder:
    def __init__(self, featurizer: Featurizer, batch: Batch) -> None:
        spellings = Spellings(batch.words)
        self._batch = batch
        self._words = featurizer.word_inputs(spellings)
        self._characters = characters(spellings)
        self._context = featurizer.context_inputs(batch)
        self._keys = spellings.memory_keys[batch.tokens]
        self._edges = np.append(0, batch.lengths.cumsum())

    def tokens(self, sentences: slice) -> slice:
        start, stop, _ = sentences.indices(len(self._batch.lengths))
        return slice(self._edges[start], self._edges[stop])

    def __getitem__(self, sentences: slice) -> Feed:
        tokens, lengths = self.tokens(sentences), self._batch.lengths[sentences]
        distinct, words = np.unique(self._batch.tokens[tokens], return_inverse=True)
        # On a CPU, torch compiles kernels for each new shape, so sizes are rounded to leave few shapes.
        distinct = np.pad(distinct, (0, -len(distinct) % 32))
        grid = Grid.windowed(lengths, len(lengths), multiple=4)
        arrays = (
            self._words.rows[distinct].astype(np.int64),
            self._words.vectors[distinct],
            self._characters[distinct],
            words,
            self._context.rows[tokens].astype(np.int64),
            self._context.vectors[tokens],
            owners(lengths),
            *memory_inputs(self._keys[tokens], self._batch.passages[sentences], lengths).values(),
            grid.cells,
            grid.tokens,
        )
        return Feed(*map(torch.from_numpy, arrays))
