"""The last two choices, both made on dev: how readily to find an entity, and how sure to be of it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nerkit.crf.decoder import CRF, decode
from nerkit.crf.lattice import EDGE
from nerkit.documents import Document
from nerkit.evaluation.comparison import Compared, compare, total
from nerkit.models.source import Source
from nerkit.text.batch import chunks

_BONUSES = np.arange(-1.5, 3.1, 0.5)
_TEMPERATURES = [round(1.07**step, 3) for step in range(-5, 17)]  # 0.7 to 3
_ENOUGH = 3000  # entities, to choose a temperature


class Calibrator:
    """Tries CRFs on the dev data, over which the network runs once."""

    def __init__(self, source: Source, dev: Sequence[Document]) -> None:
        self._chunks = [(chunk, source.emissions(chunk)) for chunk in chunks(dev)]

    def balanced(self, crf: CRF) -> CRF:
        """The CRF with the bonus for each entity that best trades precision for recall."""
        candidates = [_with_bonus(crf, bonus) for bonus in _BONUSES]
        counts = [total(self._compared(candidate)) for candidate in candidates]
        by_chance = (2 + counts[0].gold ** 0.5 / 10) / counts[0].gold  # about what a unit of bonus can gain
        return candidates[np.argmax([each.f1 for each in counts] - by_chance * np.abs(_BONUSES))]

    def tempered(self, crf: CRF) -> CRF:
        """The temperature changes no prediction. The one whose scores have the least log loss wins."""

        def loss(candidate: CRF) -> float:
            matches = [match for each in self._compared(candidate, scores=True) for match in each.matches]
            chances = [abs((guess.score or 0) - (kind != "correct")) for kind, _, guess in matches if guess]
            pull = 4 * np.log(candidate.temperature) ** 2  # towards no change; it tells only if dev is tiny
            return pull - np.log(np.clip(chances, 1e-6, 1)).sum()

        return min((replace(crf, temperature=each) for each in _TEMPERATURES), key=loss)

    def _compared(self, crf: CRF, scores: bool = False) -> list[Compared]:
        compared: list[Compared] = []
        for chunk, emissions in self._chunks:
            compared += compare(chunk, decode(crf, emissions, scores))
            if scores and total(compared).predicted >= _ENOUGH:
                break
        return compared


def _with_bonus(crf: CRF, bonus: float) -> CRF:
    transitions = crf.transitions.copy()
    transitions[0, :, :EDGE] += bonus * (crf.tagset.opens & (crf.tagset.label >= 0))
    return replace(crf, transitions=transitions)
