"""Default settings that follow the data, so that 100 sentences train as well as 45,000 with no options."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from nerkit.config import Settings
from nerkit.errors import NerkitError
from nerkit.models.bilstm.model import Model
from nerkit.training.data import Data
from nerkit.training.inheritance import Start

# A setting has one value, or one for each of these numbers of tokens. Between them it moves smoothly.
SIZES = (10_000, 50_000, 200_000, 1_000_000, 10_000_000)
Recipe = Mapping[str, float | tuple[float, ...]]

RECIPES: dict[str, Recipe] = {
    # Small data needs small batches and many epochs to take enough steps. Large data needs less noise.
    "all": {
        "epochs": (80, 40, 40, 18, 5),
        "batch_tokens": (160, 350, 700, 1500, 1500),
        "learning_rate": (0.008, 0.004, 0.004, 0.004, 0.004),
        "weight_decay": (0.25, 0.1, 0.05, 0.025, 0.025),
        "dropout": (0.35, 0.35, 0.35, 0.2, 0.2),
        "input_dropout": (0.15, 0.15, 0.15, 0.08, 0.08),
        "feature_dropout": (0.4, 0.4, 0.4, 0.2, 0.2),
        "swap": (0.4, 0.4, 0.4, 0.2, 0.2),
        "side_loss": (3, 3, 3, 0.3, 0.3),
    },
    # With nothing known beforehand, each example has more to teach, and no feature can be spared.
    "no vectors": {"muon": True, "token_loss": (1, 1, 0.5, 0, 0), "feature_dropout": 0.13},
    # Vectors describe rare words better than a few examples can, and repay a longer run.
    "vectors": {
        "epochs": (80, 60, 60, 20, 5),
        "batch_tokens": (160, 500, 1050, 1500, 1500),
        "word_dropout": 500,
        "weight_dropout": (0, 0.1, 0.2, 0.1, 0),
    },
    # Each bigram is counted from both its sides.
    "characters": {"word_dropout": 6, "feature_dropout": (0.4, 0.4, 0.4, 0.2, 0.2)},
    # There is less to learn, and much to keep.
    "fine-tuning": {
        "epochs": (30, 30, 30, 18, 5),
        "batch_tokens": (160, 350, 700, 1500, 1500),
        "learning_rate": 0.003,
        "weight_decay": 0,
        "weight_dropout": 0,
        "start_share": (0.6, 0.4, 0.1, 0, 0),
        "muon": False,
        "token_loss": 0,
    },
    "added labels": {"learning_rate": 0.006, "side_loss": 0},
    # An epoch has all the labelled data, and a share of the raw text.
    "student": {
        "epochs": (10, 10, 20, 18, 5),
        "batch_tokens": (160, 800, 1000, 1500, 1500),
        "learning_rate": 0.005,
    },
    "transformer": {
        "epochs": (8, 4, 3, 2, 1),
        "batch_tokens": (300, 500, 700, 1000, 2000),
        "learning_rate": (1e-4, 8e-5, 6e-5, 5e-5, 5e-5),
        "swap": 0.0,
        "recase": 0.01,
    },
}

# How much of `swap` applies, by the share of tokens that are in spans. Spans that cover nearly all are
# chunks or segments, and not names. Between characters, sparse names have contexts that say too little.
_SWAP_BY_SHARE = {"word": ((0.7, 0.85), (1, 0)), "character": ((0.06, 0.16, 0.7, 0.85), (0, 1, 1, 0))}
# How much of `start_share` applies, by the starting model's F1. Only what is already right is worth keeping.
_SHARE_BY_SCORE = (0.5, 0.8), (0, 1)


def recipes_for(model: Model) -> list[str]:
    """The recipes for what a model reads. Later ones outrank earlier ones."""
    by_character = ["characters"] if model.featurizer.by_character else []
    if not model.featurizer.vectors:
        return ["all", "no vectors", *by_character]
    return ["all", *(by_character or ["vectors"])]


def with_recipes(model: Model, data: Data, chosen: Collection[str], start: Start | None = None) -> Model:
    """The model with the settings of the recipes that apply, but for those that the user has `chosen`."""
    names = recipes_for(model)
    if start:
        names += ["fine-tuning", "added labels"] if start.frozen else ["fine-tuning"]
    values = _merged(names + ["student"] * bool(data.taught.documents), data)
    if start:
        values["start_share"] = round(
            values["start_share"] * np.interp(start.score, *_SHARE_BY_SCORE).item(), 2
        )
    else:
        in_documents = sum(len(document.sentences) > 1 for document in data.train) > len(data.train) / 20
        values["memory"] = in_documents and "characters" not in names
    defaults = {setting: value for setting, value in values.items() if setting not in chosen}
    return replace(model, settings=replace(model.settings, **defaults))


def transformer_settings(data: Data, chosen: Mapping[str, Any]) -> Settings:
    if unused := sorted(chosen.keys() - RECIPES["transformer"].keys() - {"seed"}):
        usable = ", ".join(RECIPES["transformer"])
        raise NerkitError(f"a transformer has no setting {unused[0]}; it has {usable} and seed")
    return Settings(**_merged(["transformer"], data) | {"memory": False, **chosen})


def _merged(names: list[str], data: Data) -> dict[str, Any]:
    merged = {setting: value for name in names for setting, value in RECIPES[name].items()}
    size = data.epoch_tokens if data.taught.documents else data.tokens
    values = {setting: _at_size(setting, value, size) for setting, value in merged.items()}
    in_spans = sum(span.end - span.start for sentence in data.sentences for span in sentence.spans)
    share = np.interp(in_spans / data.tokens, *_SWAP_BY_SHARE[data.tokenizer.unit])
    return values | {"swap": round(values["swap"] * float(share), 2)}


def _at_size(setting: str, value: float | tuple[float, ...], tokens: int) -> float:
    if not isinstance(value, tuple):
        return value
    between = float(np.interp(np.log(tokens), np.log(SIZES), value))
    return round(between) if isinstance(getattr(Settings, setting), int) else float(f"{between:.3g}")
