"""Choosing the temperature at which an entity's score is the chance that it is right."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nerkit.arrays import Array
from nerkit.documents import Document, Span
from nerkit.evaluation.scores import identity, judgeable
from nerkit.features.batch import Batch
from nerkit.model import Model
from nerkit.runtime.chunks import chunks
from nerkit.runtime.decoder import Decoder
from nerkit.runtime.engine import Engine

_TEMPERATURES = [round(1.07**step, 3) for step in range(-5, 17)]  # 0.7 to 3
_ENOUGH = 3000  # entities


def calibrated(model: Model, dev: Sequence[Document]) -> Model:
    """The temperature changes no prediction. The one whose scores have the least log loss wins."""
    engine, entities = Engine(model), 0
    losses = 4 * np.log(_TEMPERATURES) ** 2  # a mild pull towards no change, which tells only if dev is tiny
    for chunk in chunks(dev):
        emit = _Once(engine)
        for number, temperature in enumerate(_TEMPERATURES):
            found = Decoder(replace(model, temperature=temperature), emit).find(chunk, scores=True)
            losses[number] += _log_loss(found, chunk)
        entities += sum(map(len, found))
        if entities >= _ENOUGH:
            break
    return replace(model, temperature=_TEMPERATURES[losses.argmin()])


def _log_loss(found: list[list[Span]], gold: Sequence[Document]) -> float:
    chances, each = [], iter(found)
    for document in gold:
        for sentence in document.sentences:
            right = set(map(identity, sentence.spans))
            for span in judgeable(next(each), sentence, document.annotates):
                chances.append(abs((span.score or 0) - (identity(span) not in right)))
    return -np.log(np.clip(chances, 1e-6, 1)).sum()


class _Once:
    """The emissions of one batch, however often they are asked for."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._emissions: Array | None = None

    def __call__(self, batch: Batch) -> Array:
        if self._emissions is None:
            self._emissions = self._engine(batch)
        return self._emissions
