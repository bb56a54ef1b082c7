"""Runs a model's graphs: a batch in, the CRF's emissions out."""

from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime

from nerkit.arrays import Array
from nerkit.crf.grid import Grid
from nerkit.models.bilstm.cache import WordCache
from nerkit.models.bilstm.features.featurizer import Inputs, memory_inputs
from nerkit.models.bilstm.features.keys import Spellings
from nerkit.models.bilstm.features.spelling import characters
from nerkit.models.bilstm.model import Model
from nerkit.text.batch import Batch
from nerkit.threads import lock_released

_LANES = 192  # enough to keep the matrix products busy, and few enough to stay in the processor's cache
_FEW_TOKENS = 200
_WORDS_AT_ONCE = 512
_NEW_WORDS_AT_ONCE = 1024
_CACHE_BYTES = 40_000_000

# The package's environment variable is not enough on Windows, nor if the host imported ONNX Runtime first.
onnxruntime.disable_telemetry_events()


class Engine:
    """Safe to share between threads. Each call uses one core."""

    def __init__(self, model: Model) -> None:
        # Once glibc has freed so large a block, it keeps a batch's arrays instead of mapping them afresh.
        np.empty(30_000_000, np.uint8)
        self._featurizer = model.featurizer
        self._remembers = model.settings.memory
        self._table = model.weights["table.weight"].astype(np.float32)
        self._words, self._sentence_graph = _Graph(model.graphs["words"]), model.graphs["sentences"]
        self._few_sentences = _Graph(self._sentence_graph, plans_memory=True)
        example = self._encoded(Spellings(["a"]))[0]
        self._cache = WordCache(max(_CACHE_BYTES // example.nbytes, _NEW_WORDS_AT_ONCE), example)

    def __call__(self, batch: Batch) -> Array:
        """[tokens, layers * tags]"""
        words, keys, missing = self._cache.get(batch.distinct.keys)
        for start in range(0, len(missing), _NEW_WORDS_AT_ONCE):
            new = missing[start : start + _NEW_WORDS_AT_ONCE]
            spellings = Spellings(batch.distinct.strings(new))
            words[new], keys[new] = encoded = self._encoded(spellings), spellings.memory_keys
            self._cache.put(batch.distinct.keys[new], *encoded)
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

    @cached_property
    def _sentences(self) -> "_Graph":
        return _Graph(self._sentence_graph)

    def _encoded(self, spellings: Spellings) -> Array:
        inputs = self._embedded(self._featurizer.word_inputs(spellings))
        inputs["characters"] = characters(spellings)
        runs = (slice(at, at + _WORDS_AT_ONCE) for at in range(0, len(spellings.words), _WORDS_AT_ONCE))
        with lock_released():
            return np.concatenate([self._words(**{key: inputs[key][run] for key in inputs}) for run in runs])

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
