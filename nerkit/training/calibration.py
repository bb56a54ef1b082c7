"""The last two choices, both made on dev: how readily to find an entity, and how sure to be of it."""

from collections.abc import Sequence

import numpy as np

from nerkit.crf.decoder import CRF, decode
from nerkit.documents import Document
from nerkit.evaluation.comparison import Compared, compare, total
from nerkit.evaluation.results import Evaluation
from nerkit.models.source import Source
from nerkit.text.batch import chunks
from nerkit.training.dev import evaluated

_BONUSES = np.arange(-3, 3.1, 0.5)
_TEMPERATURES = [round(1.07**step, 3) for step in range(-5, 17)]  # 0.7 to 3
_ENOUGH = 3000  # entities, to choose a temperature


def calibration(
    source: Source, dev: Sequence[Document], balance: bool
) -> tuple[float, float, Evaluation | None]:
    """Give the source a bonus, if `balance`, and a temperature. Return them, and its dev score then."""
    if not dev:
        return 0.0, 1.0, None
    calibrator = Calibrator(source, dev)
    bonus = calibrator.bonus() if balance else 0.0
    temperature = calibrator.temperature(bonus)
    source.crf = source.crf.calibrated(bonus, temperature)
    return bonus, temperature, evaluated(source, dev)


class Calibrator:
    """Tries CRFs on the dev data, over which the network runs once."""

    def __init__(self, source: Source, dev: Sequence[Document]) -> None:
        self._crf, self._chunks = source.crf, [(chunk, source.emissions(chunk)) for chunk in chunks(dev)]

    def bonus(self) -> float:
        """The bonus for each entity that best trades precision for recall."""
        counts = [total(self._compared(self._crf.calibrated(bonus))) for bonus in _BONUSES]
        by_chance = (2 + counts[0].gold ** 0.5 / 10) / counts[0].gold  # about what a unit of bonus can gain
        return float(_BONUSES[np.argmax([each.f1 for each in counts] - by_chance * np.abs(_BONUSES))])

    def temperature(self, bonus: float) -> float:
        """The temperature changes no prediction. The one whose scores have the least log loss wins."""

        def loss(temperature: float) -> float:
            compared = self._compared(self._crf.calibrated(bonus, temperature), scores=True)
            matches = [match for each in compared for match in each.matches]
            chances = [abs((guess.score or 0) - (kind != "correct")) for kind, _, guess in matches if guess]
            pull = 4 * np.log(temperature) ** 2  # towards no change, which tells only if dev is tiny
            return pull - np.log(np.clip(chances, 1e-6, 1)).sum()

        return min(_TEMPERATURES, key=loss)

    def evaluation(self, bonus: float) -> Evaluation:
        """On dev's own tokens, without running the network again."""
        return Evaluation(
            "dev", "the model", self._compared(self._crf.calibrated(bonus)), self._crf.tagset.task
        )

    def _compared(self, crf: CRF, scores: bool = False) -> list[Compared]:
        compared: list[Compared] = []
        for chunk, emissions in self._chunks:
            compared += compare(chunk, decode(crf, emissions, scores))
            if scores and total(compared).predicted >= _ENOUGH:
                break
        return compared
