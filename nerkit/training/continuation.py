"""Starting from a trained model: choosing one, and carrying its weights over to new words and labels."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from nerkit.arrays import Array
from nerkit.config import NETWORK_SETTINGS, Settings
from nerkit.crf.lattice import EDGE
from nerkit.errors import NerkitError
from nerkit.models.bilstm import folder
from nerkit.models.bilstm.features.keys import Spellings
from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.network.modules import Network
from nerkit.models.catalogue import BUNDLED
from nerkit.models.names import folder_named
from nerkit.text.batch import Batch
from nerkit.training.data import Data
from nerkit.training.events import Listener
from nerkit.training.setup import tagset_for

SCRATCH = "scratch"
_COVERED = 0.7  # the share of tokens that a bundled model must know


def starting_model(name: str | Path | None, data: Data, tell: Listener) -> Model | None:
    """The model that `--from` names. With no name it is the bundled one, if that knows the data's words."""
    if name is None and not data.extra_columns:
        for bundled in BUNDLED.values():
            if bundled.unit == data.tokenizer.unit and _knows(start := folder.load(bundled.folder), data):
                tell(f"Starting from the bundled model {bundled.name}; `--from scratch` starts from nothing.")
                return start
    tell(f"Starting from {name or SCRATCH}.")
    if not name or name == SCRATCH:
        return None
    start = folder.load(folder_named(name))
    if len(start.extra_columns) != len(data.extra_columns):
        found = f"this model reads {len(start.extra_columns)} extra columns"
        raise NerkitError(f"{found}; give as many with --extra-column, or use --from scratch", name)
    return start


def _knows(model: Model, data: Data) -> bool:
    batch = Batch.of(replace(data, train=data.train[:2000]).in_unit(data.tokenizer.unit).train)
    is_known, _ = model.featurizer.coverage(Spellings(batch.words))
    is_word = np.array([word.isalpha() for word in batch.words])[batch.tokens]
    return bool(is_known[batch.tokens][is_word].sum() > _COVERED * is_word.sum())


def continued(start: Model, data: Data, settings: Settings, keep_labels: bool) -> Model:
    """An untrained model of the same shape as `start`, for the labels and the tokens of `data`."""
    shape = {name: getattr(start.settings, name) for name in NETWORK_SETTINGS}
    labels = [*start.tagset.labels, *data.labels] if keep_labels else data.labels
    same_unit = data.tokenizer.unit == start.tokenizer.unit
    return Model(
        replace(settings, **shape),
        data.tokenizer if same_unit and not keep_labels else start.tokenizer,
        start.featurizer,
        tagset_for(replace(data, tokenizer=start.tokenizer), list(dict.fromkeys(labels))),
        max(data.depth, start.layers if keep_labels else 1),
        data.extra_columns,
    )


def inherit(network: Network, model: Model, start: Model) -> None:
    """Give a new network the weights of `start`, for every word, layer and tag that the two share."""
    new, old = _shared(model.tagset.names(), start.tagset.names())
    new_parts, old_parts = _shared(model.tagset.parts()[0], start.tagset.parts()[0])
    layers = np.arange(min(model.layers, start.layers))
    for name, weights in network.state_dict().items():
        into, trained = weights.numpy(), start.weights[name]
        if name == "table.weight":
            into[:] = trained[0]  # a new word starts as the unknown word that it was
            into[: len(trained)] = trained
        elif name == "output.parts":
            into[np.ix_(layers, new_parts)] = trained[np.ix_(layers, old_parts)]
        elif name.startswith("memory.correct."):
            into[:] = 0
            into[layers[:, None] * len(model.tagset) + new] = trained[
                layers[:, None] * len(start.tagset) + old
            ]
        elif name == "crf.transitions":
            to, of = np.append(new, EDGE), np.append(old, EDGE)
            into[np.ix_(layers, to, to)] = trained[np.ix_(layers, of, of)]
        elif name == "crf.nesting":
            into[np.ix_(layers[:-1], new, new)] = trained[np.ix_(layers[:-1], old, old)]
        elif name != "crf.forbidden":
            into[:] = trained


def _shared(new: list[str], old: list[str]) -> Array:
    """The places of the names that both lists hold: in the first, and in the second."""
    place = {name: number for number, name in enumerate(old)}
    return (
        np.array([(number, place[name]) for number, name in enumerate(new) if name in place], int)
        .reshape(-1, 2)
        .T
    )
