"""A trained model in memory. `folder` reads and writes it."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from nerkit.arrays import Array
from nerkit.config import Settings
from nerkit.crf.decoder import CRF
from nerkit.crf.tagset import TagSet
from nerkit.models.bilstm.features.featurizer import Featurizer
from nerkit.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class Model:
    settings: Settings
    tokenizer: Tokenizer
    featurizer: Featurizer
    tagset: TagSet
    layers: int = 1  # how deep entities nest
    extra_columns: tuple[int | str, ...] = ()  # the file columns that it reads besides the token
    weights: dict[str, Array] = field(default_factory=dict)  # named as in the torch network
    graphs: dict[str, bytes] = field(default_factory=dict)  # the same network in ONNX
    temperature: float = 1.0  # scores are divided by it, so that probabilities can be trusted
    history: tuple[dict[str, Any], ...] = ()
    origin: dict[str, Any] = field(default_factory=dict)  # what it was trained on and from, if it is known

    @property
    def crf(self) -> CRF:
        transitions = np.where(self.weights["crf.forbidden"], -np.inf, self.weights["crf.transitions"])
        return CRF(self.tagset, transitions, self.weights["crf.nesting"], self.temperature)

    def calibrated(self, bonus: float, temperature: float) -> "Model":
        transitions = np.nan_to_num(self.crf.calibrated(bonus).transitions, neginf=0)
        return replace(self, weights=self.weights | {"crf.transitions": transitions}, temperature=temperature)
