"""A BiLSTM model as a source of emissions."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nerkit.arrays import Array
from nerkit.crf.decoder import Emissions
from nerkit.documents import Document, Sentence, sentences_of
from nerkit.errors import NerkitError
from nerkit.models.bilstm import folder
from nerkit.models.bilstm.engine import Engine
from nerkit.models.bilstm.features.keys import Spellings
from nerkit.models.bilstm.model import Model
from nerkit.models.source import find_spans
from nerkit.text.batch import Batch
from nerkit.text.characters import by_character, lacks_space
from nerkit.text.tokens import Tokens

_UNLIKELY = 50.0


class BiLSTM:
    def __init__(self, model: Model, network: Callable[[Batch], Array] | None = None) -> None:
        """While a model is trained, its torch `network` runs in place of its exported graphs."""
        self.model, self._network = model, network or Engine(model)
        self.crf, self.tokenizer = model.crf, model.tokenizer
        self.extra_columns, self.history = model.extra_columns, model.history

    @classmethod
    def load(cls, path: Path) -> "BiLSTM":
        with folder.damage_reported(path):
            source = cls(folder.load(path))
            # Parts that do not fit each other fail here, rather than in the middle of someone's text.
            words = source.tokenizer.split(["Oslo is far"])[0].sentences[0].tokens
            probe = Document([Sentence(words, columns=[words] * len(source.extra_columns))])
            find_spans(source, [probe], scores=True)
        return source

    def __reduce__(self) -> tuple[Any, ...]:
        """The whole model travels, so another machine needs no copy of its folder."""
        return BiLSTM, (self.model,)

    def emissions(self, documents: Sequence[Document]) -> Emissions:
        batch = Batch.of(documents)
        if len(batch.columns) != len(self.extra_columns):
            found = f"this model reads extra columns ({', '.join(map(str, self.extra_columns)) or 'none'})"
            raise NerkitError(f"{found}; give it a CoNLL file that has them")
        spaces, sizes = self.tokenizer.spaces, batch.distinct.sizes
        if not self.model.featurizer.by_character or (sizes.max() == 1 and not spaces):
            return Emissions(self._network(batch), batch.lengths)
        if isinstance(documents, Tokens) and sizes.max() == 1:  # which have their spaces already
            return Emissions(self._around_spaces(self._network(batch), batch), batch.lengths)
        sizes = sizes[batch.tokens]
        characters = Batch.of(by_character(document, spaces) for document in documents)
        scores = self._network(characters)
        if spaces:
            scores = self._around_spaces(scores, characters)
            is_added = np.concatenate(list(map(lacks_space, sentences_of(documents))))
            scores = np.delete(scores, (sizes + is_added).cumsum()[is_added] - 1, axis=0)
        return Emissions(scores, batch.lengths, sizes)

    def _around_spaces(self, scores: Array, characters: Batch) -> Array:
        """No entity begins or ends on a space."""
        tagset = self.crf.tagset
        is_edge = (tagset.opens | tagset.closes) & (tagset.label >= 0) & (tagset.task == "entities")
        is_space = np.array([word.isspace() for word in characters.words])[characters.tokens]
        return scores - np.float32(_UNLIKELY) * np.outer(is_space, np.tile(is_edge, self.model.layers))

    def coverage(self, words: Sequence[str]) -> tuple[list[bool], list[bool]]:
        featurizer = self.model.featurizer
        if not featurizer.by_character:
            in_training, in_vectors = featurizer.coverage(Spellings(words))
            return in_training.tolist(), in_vectors.tolist()
        characters = sorted(set("".join(words)))
        seen, covered = (
            dict(zip(characters, has, strict=True)) for has in featurizer.coverage(Spellings(characters))
        )
        return [all(map(seen.get, word)) for word in words], [all(map(covered.get, word)) for word in words]
