"""Defaults that follow the data, so that 100 sentences train as well as 45,000 with no options."""

from collections.abc import Collection
from dataclasses import asdict, replace
from typing import Any, Literal

import numpy as np

from nerkit.config import Settings
from nerkit.models.bilstm.model import Model
from nerkit.training.data import Data

Origin = Literal["scratch", "model", "frozen"]  # "frozen" is a model of which only new labels learn

_USUAL_TOKENS = 200_000  # the size that the declared defaults suit
_SMALL, _MEDIUM, _LARGE = 32_000, 160_000, 800_000
_DENSE = 0.7  # spans that cover more of the text are chunks, segments or parts of speech, and not names
_NOISE = ("dropout", "input_dropout", "feature_dropout", "hide_vectors", "swap", "weight_decay")


def suited(model: Model, data: Data, origin: Origin, on_gpu: bool, chosen: Collection[str]) -> Model:
    """The model with defaults that suit its data, for the settings that the user has not `chosen`."""
    usual = asdict(Settings())
    values = dict(usual)
    sizes = (span.end - span.start for sentence in data.sentences for span in sentence.spans)
    in_spans = sum(sizes) / data.tokens
    _for_size(values, data.tokens, on_gpu)
    _for_features(values, model, in_spans)
    if origin == "scratch":
        _from_scratch(values, model, data.tokens, in_spans)
    else:  # there is less to learn, and much to keep
        values["epochs"] = min(values["epochs"], 30)
        values |= {"learning_rate": 1.2e-2 if origin == "frozen" else 3e-3, "weight_decay": 0.0}
    if in_spans > _DENSE and data.tokens > 100_000:  # every token teaches something
        values["epochs"] = min(values["epochs"], 15)
    if data.tokens > _LARGE:  # this much data is in more danger of being underfitted, most in a short run
        share = 0.75 if values["epochs"] > 20 else 0.5
        values |= {name: round(share * values[name], 4) for name in _NOISE}
        values["side_loss"] /= 10
    changed = {name: value for name, value in values.items() if value != usual[name] and name not in chosen}
    return replace(model, settings=replace(model.settings, **changed))


def _for_size(values: dict[str, Any], tokens: int, on_gpu: bool) -> None:
    """Small data needs small batches and many epochs to take enough steps, and more decay not to overfit."""
    scale = (tokens / _USUAL_TOKENS) ** 0.5
    values["batch_tokens"] = int(np.clip(values["batch_tokens"] * scale, 160, 1500))
    values["epochs"] = int(np.clip(values["epochs"] / scale, 5, values["epochs"]))
    values["weight_decay"] = round(float(np.clip(values["weight_decay"] / scale, 0.05, 0.3)), 2)
    if tokens < _SMALL:
        values["epochs"] *= 2
        values["learning_rate"] *= 2
    if on_gpu and tokens > 100_000:
        values["batch_tokens"] *= 2


def _for_features(values: dict[str, Any], model: Model, in_spans: float) -> None:
    if model.featurizer.by_character:
        values["word_dropout"] *= 2  # each bigram is counted from both its sides
        # Where entities are sparse, their context says little, and swapping teaches the model to guess.
        values["swap"] = round(float(np.clip(4 * (in_spans - 0.06), 0, values["swap"])), 2)
    elif model.featurizer.vectors:
        # Vectors describe rare words better than a few examples can, and do so for unseen words too.
        values["word_dropout"] = 500.0 if model.tagset.task == "entities" else 30.0
    else:
        values["feature_dropout"] /= 3  # there is less to spare
    if in_spans > _DENSE:
        values["swap"] = 0.0


def _from_scratch(values: dict[str, Any], model: Model, tokens: int, in_spans: float) -> None:
    by_character, has_vectors = model.featurizer.by_character, bool(model.featurizer.vectors)
    if by_character and tokens > _LARGE:
        values |= {"input_width": 192, "hidden": 192}
    if not has_vectors:  # with nothing known beforehand, each example has more to teach
        values |= {"muon": tokens < _SMALL, "token_loss": float(tokens < _MEDIUM)}
    # With vectors, enough names repay a longer run.
    elif by_character and tokens > _LARGE:
        values["epochs"] *= 2
    elif not by_character and tokens > _MEDIUM and in_spans <= _DENSE:
        values |= {name: round(1.5 * values[name]) for name in ("epochs", "batch_tokens")}
        values["weight_dropout"] = 0.2
