"""The settings of a training run, each declared once with its default, bounds and help."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from nerkit.errors import NerkitError


def _setting(default: Any, help: str, low: float = 0, high: float = 1, *, network: bool = False) -> Any:
    return field(default=default, metadata={"help": help, "low": low, "high": high, "network": network})


@dataclass(frozen=True)
class Settings:
    """The recipes of `nerkit.training.recipes` adapt some of these defaults to the data."""

    embedding_width: int = _setting(48, "Size of each trainable embedding", 1, 1024, network=True)
    vector_width: int = _setting(128, "Pretrained vectors are cut to this size by PCA", 1, 4096, network=True)
    max_vectors: int = _setting(
        500_000, "Vectors kept from the top of a file, besides the corpus's words", 0, 10**8, network=True
    )
    min_count: int = _setting(1, "Uses that a word needs to get a trainable embedding", 1, 10**6)
    cnn: bool = _setting(True, "Read each word's spelling with a character CNN", network=True)
    character_width: int = _setting(24, "Size of a character's embedding", 1, 256, network=True)
    filters: int = _setting(64, "Filters of the character CNN", 1, 1024, network=True)
    shapes: bool = _setting(True, "Embed each word's shape and suffix", network=True)
    input_width: int = _setting(128, "Size of the LSTM's input; 0 for no projection", 0, 2048, network=True)
    hidden: int = _setting(128, "LSTM units in each direction", 1, 2048, network=True)
    memory: bool = _setting(True, "Let a word see its other uses in the document", network=True)
    crf: bool = _setting(True, "Decode with a CRF; otherwise with a softmax per token", network=True)

    epochs: int = _setting(40, "Passes over the data", 1, 100_000)
    batch_tokens: int = _setting(700, "Tokens in a batch", 1, 10**6)
    sgd: bool = _setting(False, "Use SGD with momentum in place of AdamW")
    muon: bool = _setting(False, "Use Muon in place of AdamW for the LSTM and the projections")
    learning_rate: float = _setting(4e-3, "The peak learning rate", 0, 1e9)
    weight_decay: float = _setting(0.05, "AdamW's weight decay")
    dropout: float = _setting(0.35, "Dropout after the LSTM", 0, 0.95)
    input_dropout: float = _setting(0.15, "Dropout before the LSTM", 0, 0.95)
    weight_dropout: float = _setting(0.0, "Dropout on the LSTM's recurrent weights", 0, 0.95)
    feature_dropout: float = _setting(0.4, "Dropout on vectors, embeddings and spelling", 0, 0.95)
    word_dropout: float = _setting(3.0, "A word seen this often is hidden half of the time", 0, 10**6)
    hide_vectors: float = _setting(0.1, "Share of words whose pretrained vector is hidden")
    side_loss: float = _setting(3.0, "Weight of predicting each word's vector from its context", 0, 100)
    token_loss: float = _setting(0.0, "Weight of a smoothed loss on each token's own tag", 0, 100)
    recase: float = _setting(0.03, "Share of sentences shown in upper or lower case")
    swap: float = _setting(0.4, "Share of names swapped for another with the same label")
    start_share: float = _setting(0.0, "Share of the starting model's weights that is averaged back in")
    seed: int = _setting(1, "The seed of all randomness", 0, 2**32 - 1)

    def __post_init__(self) -> None:
        for setting in fields(self):
            value, kind = getattr(self, setting.name), type(setting.default)
            low, high = setting.metadata["low"], setting.metadata["high"]
            if type(value) not in ((int, float) if kind is float else (kind,)) or not low <= value <= high:
                number = "a whole number" if kind is int else "a number"
                wanted = "true or false" if kind is bool else f"{number} from {low} to {high}"
                raise NerkitError(f"{setting.name} is {value!r}; it must be {wanted}")


# These cannot change when training continues from a model.
NETWORK_SETTINGS = frozenset(setting.name for setting in fields(Settings) if setting.metadata["network"])

PRESETS: dict[str, dict[str, Any]] = {
    "paper": {
        "embedding_width": 100,
        "vector_width": 100,
        "character_width": 30,
        "filters": 30,
        "shapes": False,
        "input_width": 0,
        "hidden": 200,
        "memory": False,
        "epochs": 50,
        "batch_tokens": 145,  # ten sentences of CoNLL-2003
        "sgd": True,
        "muon": False,
        "learning_rate": 0.015,
        "dropout": 0.5,
        "input_dropout": 0.5,
        "weight_dropout": 0.0,
        "feature_dropout": 0.0,
        "word_dropout": 1.0,
        "hide_vectors": 0.0,
        "side_loss": 0.0,
        "token_loss": 0.0,
        "recase": 0.0,
        "swap": 0.0,
    }
}


def choices(preset: str | None, config: str | Path | None, overrides: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that the user chose. A file outranks the preset, and `overrides` outrank both."""
    if preset is not None and preset not in PRESETS:
        raise NerkitError(f"there is no preset {preset!r}; choose from: {', '.join(PRESETS)}")
    try:
        from_file = _checked(tomllib.loads(Path(config).read_text("utf-8-sig"))) if config else {}
    except (ValueError, NerkitError) as error:
        raise NerkitError(str(error), config) from None
    given = {name: value for name, value in overrides.items() if value is not None}
    return PRESETS.get(preset or "", {}) | from_file | _checked(given)


def _checked(values: dict[str, Any]) -> dict[str, Any]:
    names = [setting.name for setting in fields(Settings)]
    for name in values:
        if name not in names:
            raise NerkitError(f"there is no setting {name!r}; choose from: {', '.join(names)}")
    Settings(**values)
    return values
