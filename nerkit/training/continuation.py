"""Starting from a trained model: choosing one, and setting up a model and its data to go on from it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from nerkit.config import NETWORK_SETTINGS, Settings
from nerkit.errors import NerkitError
from nerkit.models.bilstm import folder
from nerkit.models.bilstm.features.keys import Spellings
from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.source import BiLSTM
from nerkit.models.catalogue import BUNDLED
from nerkit.models.names import folder_named
from nerkit.text.batch import Batch
from nerkit.training.agreement import Agreement
from nerkit.training.data import Data
from nerkit.training.events import Listener
from nerkit.training.inheritance import Start
from nerkit.training.rehearsal import rehearsal
from nerkit.training.retention import widened, with_old_labels
from nerkit.training.setup import tagset_for

SCRATCH = "scratch"
_COVERED = 0.7  # the share of tokens that a bundled model must know


def starting_folder(name: str | Path | None, data: Data, tell: Listener) -> Path | None:
    """The model that `--from` names. With no name it is the bundled one, if that knows the data's words."""
    if name is None and not data.extra_columns:
        for bundled in BUNDLED.values():
            if bundled.unit == data.tokenizer.unit and _knows(folder.load(bundled.folder), data):
                tell(f"Starting from the bundled model {bundled.name}; `--from scratch` starts from nothing.")
                return bundled.folder
    tell(f"Starting from {name or SCRATCH}.")
    return folder_named(name) if name and name != SCRATCH else None


def starting_model(name: Path, data: Data) -> Model:
    start = folder.load(name)
    if len(start.extra_columns) != len(data.extra_columns):
        found = f"this model reads {len(start.extra_columns)} extra columns"
        raise NerkitError(f"{found}; give as many with --extra-column, or use --from scratch", name)
    if (start.tokenizer.unit, data.tokenizer.unit) == ("word", "character"):
        raise NerkitError(
            "this model reads words, and the data has to be read by character; use --from scratch", name
        )
    return start


def _knows(model: Model, data: Data) -> bool:
    batch = Batch.of(replace(data, train=data.train[:2000]).read_by(model.tokenizer).train)
    is_known, _ = model.featurizer.coverage(Spellings(batch.words))
    is_word = np.array([word.isalpha() for word in batch.words])[batch.tokens]
    return bool(is_known[batch.tokens][is_word].sum() > _COVERED * is_word.sum())


def continued(
    start: Model, data: Data, chosen: dict[str, Any], keep_labels: bool
) -> tuple[Model, Data, Start]:
    """An untrained model of the shape of `start`, the data as it learns from it, and how it starts."""
    shape = {name: getattr(start.settings, name) for name in NETWORK_SETTINGS}
    settings, source = Settings(**chosen | shape), BiLSTM(start)
    if data.tokenizer.unit != start.tokenizer.unit or start.tokenizer.spaces:
        data = replace(data, tokenizer=start.tokenizer)
    data = data.read_by(data.tokenizer)
    agreement = Agreement.of(source, data)
    data = replace(data, rehearsed=rehearsal(source, data, agreement.unrelated, settings.seed))
    model = Model(
        settings,
        data.tokenizer,
        start.featurizer,
        tagset_for(data, data.labels),
        data.depth,
        data.extra_columns,
    )
    if not keep_labels:
        return model, data, Start(start, agreement.parents, score=agreement.score)

    tagset = tagset_for(data, list(dict.fromkeys([*start.tagset.labels, *data.labels])))
    tokenizer = replace(start.tokenizer, cuts=tuple(sorted({*start.tokenizer.cuts, *data.tokenizer.cuts})))
    model = replace(model, tokenizer=tokenizer, tagset=tagset, layers=max(data.depth, start.layers))
    data = with_old_labels(data, source)
    if len(tagset) == len(start.tagset):
        return model, data, Start(start, score=agreement.score)
    return widened(model), data, Start(start, frozen=start)
