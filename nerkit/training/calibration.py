"""Choosing the temperature at which an entity's score is the chance that it is right."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nerkit.documents import Document
from nerkit.evaluation.scores import identity, judgeable
from nerkit.features.batch import Batch
from nerkit.model import Model
from nerkit.runtime.chunks import chunks
from nerkit.runtime.decoder import Decoder
from nerkit.runtime.engine import Engine

_TEMPERATURES = [round(1.07**step, 3) for step in range(-5, 17)]  # 0.7 to 3
_ENOUGH = 3000  # entities


def calibrated(model: Model, dev: Sequence[Document]) -> Model:
    """The temperature changes no prediction. The one with the least squared error in the scores wins."""
    engine = Engine(model)
    errors, entities = np.zeros(len(_TEMPERATURES)), 0
    for chunk in chunks(dev):
        emit = _Once(engine)
        gold = [(sentence, document.annotates) for document in chunk for sentence in document.sentences]
        for number, temperature in enumerate(_TEMPERATURES):
            found = Decoder(replace(model, temperature=temperature), emit).find(chunk, scores=True)
            for (truth, annotates), spans in zip(gold, found, strict=True):
                right = set(map(identity, truth.spans))
                judged = judgeable(spans, truth, annotates)
                errors[number] += sum(((span.score or 0) - (identity(span) in right)) ** 2 for span in judged)
        entities += sum(len(truth.spans) for truth, _ in gold)
        if entities >= _ENOUGH:
            break
    # A mild pull towards no change, which decides only where dev is tiny.
    return replace(model, temperature=_TEMPERATURES[int(np.argmin(errors + np.log(_TEMPERATURES) ** 2))])


class _Once:
    """The emissions of one batch, however often they are asked for."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._emissions: np.ndarray | None = None

    def __call__(self, batch: Batch) -> np.ndarray:
        if self._emissions is None:
            self._emissions = self._engine(batch)
        return self._emissions
