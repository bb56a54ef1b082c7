"""A trained model in memory. `nerkit.folder` reads and writes it."""

from dataclasses import dataclass, field
from typing import Any

from nerkit.arrays import Array
from nerkit.config import Settings
from nerkit.documents import Task
from nerkit.features.featurizer import Featurizer
from nerkit.tagset import TagSet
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

    @property
    def task(self) -> Task:
        return "entities" if "O" in self.tagset.prefixes else "tokens"
