"""The last two choices, both made on dev: how readily to find an entity, and how sure to be of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from nerkit.arrays import Array
from nerkit.crf import EDGE
from nerkit.documents import Document, Span, sentences_of
from nerkit.evaluation.scores import Counts, identity, judgeable
from nerkit.features.batch import Batch
from nerkit.model import Model
from nerkit.runtime.chunks import chunks
from nerkit.runtime.decoder import Decoder
from nerkit.runtime.engine import Engine

_BONUSES = np.arange(-1.5, 3.1, 0.5)
_TEMPERATURES = [round(1.07**step, 3) for step in range(-5, 17)]  # 0.7 to 3
_ENOUGH = 3000  # entities, to choose a temperature


def balanced(model: Model, dev: Sequence[Document]) -> tuple[Model, float]:
    """The model with the bonus for each entity that best trades precision for recall, and its dev F1."""
    candidates = [_with_bonus(model, bonus) for bonus in _BONUSES]
    right, found = np.zeros((2, len(candidates)))
    for chunk, emit in _emitted(model, dev):
        for number, candidate in enumerate(candidates):
            verdicts = [ok for _, ok in _judged(Decoder(candidate, emit).find(chunk, scores=False), chunk)]
            right[number] += sum(verdicts)
            found[number] += len(verdicts)
    gold = sum(len(sentence.spans) for sentence in sentences_of(dev))
    scores = np.array([Counts(gold, *counts).f1 for counts in zip(found, right, strict=True)])
    luck = (2 + gold**0.5 / 10) / gold  # about what a unit of bonus can gain by chance
    best = (scores - luck * np.abs(_BONUSES)).argmax()
    return candidates[best], float(scores[best])


def _with_bonus(model: Model, bonus: float) -> Model:
    transitions, tagset = model.weights["crf.transitions"].copy(), model.tagset
    transitions[0, :, :EDGE] += bonus * (tagset.opens & (tagset.label >= 0))
    return replace(model, weights=model.weights | {"crf.transitions": transitions})


def calibrated(model: Model, dev: Sequence[Document]) -> Model:
    """The temperature changes no prediction. The one whose scores have the least log loss wins."""
    entities = 0
    losses = 4 * np.log(_TEMPERATURES) ** 2  # a mild pull towards no change, which tells only if dev is tiny
    for chunk, emit in _emitted(model, dev):
        for number, temperature in enumerate(_TEMPERATURES):
            found = Decoder(replace(model, temperature=temperature), emit).find(chunk, scores=True)
            chances = [abs((span.score or 0) - (not ok)) for span, ok in _judged(found, chunk)]
            losses[number] -= np.log(np.clip(chances, 1e-6, 1)).sum()
        entities += sum(map(len, found))
        if entities >= _ENOUGH:
            break
    return replace(model, temperature=_TEMPERATURES[losses.argmin()])


def _judged(found: list[list[Span]], gold: Sequence[Document]) -> Iterator[tuple[Span, bool]]:
    """Each prediction that the gold labels can judge, and whether it is right."""
    each = iter(found)
    for document in gold:
        for sentence in document.sentences:
            right = set(map(identity, sentence.spans))
            for span in judgeable(next(each), sentence, document.annotates):
                yield span, identity(span) in right


def _emitted(
    model: Model, dev: Sequence[Document]
) -> Iterator[tuple[list[Document], Callable[[Batch], Array]]]:
    engine = Engine(model)
    return ((chunk, _Once(engine)) for chunk in chunks(dev))


class _Once:
    """The emissions of one batch, however often they are asked for."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._emissions: Array | None = None

    def __call__(self, batch: Batch) -> Array:
        if self._emissions is None:
            self._emissions = self._engine(batch)
        return self._emissions
