"""Runs a model's graphs: a batch in, the CRF's emissions out."""

import threading
from itertools import count, repeat
from pathlib import Path

import numpy as np
import onnxruntime

from nerkit.arrays import Array
from nerkit.crf.grid import Grid
from nerkit.models.bilstm.features.featurizer import Inputs, memory_inputs
from nerkit.models.bilstm.features.keys import Spellings
from nerkit.models.bilstm.features.spelling import characters
from nerkit.models.bilstm.model import Model
from nerkit.text.batch import Batch
from nerkit.threads import lock_released

_LANES = 192  # enough to keep the matrix products busy, and few enough to stay in the processor's cache
_FEW_TOKENS = 200
_WORDS_AT_ONCE = 512
_CACHED_WORDS = 100_000
_LONGEST_CACHED = 64

# The package's environment variable is not enough on Windows, nor if the host imported ONNX Runtime first.
onnxruntime.disable_telemetry_events()


class Engine:
    """Safe to share between threads. Each call uses one core."""

    def __init__(self, model: Model) -> None:
        self._featurizer = model.featurizer
        self._remembers = model.settings.memory
        self._table = model.weights["table.weight"].astype(np.float32)
        self._words, self._sentences = _Graph(model.graphs["words"]), _Graph(model.graphs["sentences"])
        self._few_sentences = _Graph(model.graphs["sentences"], plans_memory=True)
        self._cache = _WordCache(model.weights["lstm.weight_ih_l0"].shape[1] - 1)

    def __call__(self, batch: Batch) -> Array:
        """[tokens, layers * tags]"""
        words, keys, missing = self._cache.get(batch.words)
        for start in range(0, len(missing), _WORDS_AT_ONCE):
            places = missing[start : start + _WORDS_AT_ONCE]
            new = [batch.words[place] for place in places.tolist()]
            spellings = Spellings(new)
            inputs = self._embedded(self._featurizer.word_inputs(spellings))
            words[places] = self._words(characters=characters(spellings), **inputs)
            keys[places] = spellings.memory_keys
            self._cache.put(new, words[places], keys[places])
        grid, context = Grid.windowed(batch.lengths, _LANES), self._featurizer.context_inputs(batch)
        inputs = self._embedded(context) | {"cells": grid.cells}
        if context.rows.size:
            inputs |= {"words": words.take(batch.tokens, axis=0), "grid": grid.tokens}
        else:  # all uses of a word have the same input, so the grid can point at the word
            inputs |= {"words": words, "grid": np.append(batch.tokens, -1)[grid.tokens]}
        if self._remembers:
            inputs |= memory_inputs(keys[batch.tokens], batch.passages, batch.lengths)
        with lock_released():
            return (self._sentences if len(batch.tokens) > _FEW_TOKENS else self._few_sentences)(**inputs)

    def _embedded(self, inputs: Inputs) -> dict[str, Array]:
        embeddings = self._table.take(inputs.rows, axis=0).reshape(len(inputs.rows), -1)
        return {"embeddings": embeddings, "vectors": inputs.vectors}


class _Graph:
    """Planning memory saves a fifth of a short run. A plan is kept for each shape, so it suits only those."""

    def __init__(self, content: bytes, plans_memory: bool = False) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_mem_pattern = plans_memory
        # A graph may name files to read weights from. Under a path that is no folder, there are none.
        options.add_session_config_entry(
            "session.model_external_initializers_file_folder_path", str(Path(__file__))
        )
        self._session = onnxruntime.InferenceSession(
            content, options, ["CPUExecutionProvider"], enable_fallback=False
        )
        self._inputs = [value.name for value in self._session.get_inputs()]

    def __call__(self, **inputs: Array) -> Array:
        """Inputs that this model's graph has no use for are passed over."""
        return self._session.run(None, {name: inputs[name] for name in self._inputs})[0]


class _WordCache:
    """The encoded words and memory keys seen so far. When it is full it starts again."""

    def __init__(self, width: int) -> None:
        self._lock = threading.Lock()
        self._places: dict[str, int] = {}
        self._used = 0
        self._rows = np.zeros((_CACHED_WORDS, width), np.float32)
        self._keys = np.zeros(_CACHED_WORDS, np.uint64)

    def get(self, words: list[str]) -> tuple[Array, Array, Array]:
        """A row and a key for each word, and the places of the words that have none yet."""
        with self._lock:
            places = np.fromiter(map(self._places.get, words, repeat(-1)), np.intp, len(words))
            return self._rows.take(places, axis=0), self._keys[places], np.flatnonzero(places < 0)

    def put(self, words: list[str], rows: Array, keys: Array) -> None:
        with self._lock:
            if self._used + len(words) > _CACHED_WORDS:
                self._places, self._used = {}, 0
            start, self._used = self._used, self._used + len(words)
            self._rows[start : self._used], self._keys[start : self._used] = rows, keys
            placed = zip(words, count(start))
            self._places.update({word: place for word, place in placed if len(word) <= _LONGEST_CACHED})
