"""Default settings that follow the data, so that 100 sentences train as well as 45,000 with no options."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from nerkit.config import Settings
from nerkit.models.bilstm.model import Model
from nerkit.training.data import Data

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


def with_recipes(
    model: Model, names: list[str], data: Data, chosen: Collection[str], start_score: float = 0
) -> Model:
    """The model with the settings of these recipes, but for those that the user has `chosen`.

    `start_score` is the starting model's F1 on the data.
    """
    merged = {setting: value for name in names for setting, value in RECIPES[name].items()}
    values = {setting: _at_size(setting, value, data.tokens) for setting, value in merged.items()}
    in_spans = sum(span.end - span.start for sentence in data.sentences for span in sentence.spans)
    share = np.interp(in_spans / data.tokens, *_SWAP_BY_SHARE[data.tokenizer.unit])
    values["swap"] = round(values["swap"] * float(share), 2)
    values["start_share"] = round(
        values.get("start_share", 0) * float(np.interp(start_score, *_SHARE_BY_SCORE)), 2
    )
    if "fine-tuning" not in names:
        in_documents = sum(len(document.sentences) > 1 for document in data.train) > len(data.train) / 20
        values["memory"] = in_documents and "characters" not in names
    defaults: dict[str, Any] = {setting: value for setting, value in values.items() if setting not in chosen}
    return replace(model, settings=replace(model.settings, **defaults))


def _at_size(setting: str, value: float | tuple[float, ...], tokens: int) -> float:
    if not isinstance(value, tuple):
        return value
    between = float(np.interp(np.log(tokens), np.log(SIZES), value))
    return round(between) if isinstance(getattr(Settings, setting), int) else round(between, 4)
