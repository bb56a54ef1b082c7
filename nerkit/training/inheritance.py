"""Carrying a trained model's weights over to one with other words, other labels or more units."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest

import numpy as np
import torch
from torch import Tensor

from nerkit.arrays import Array
from nerkit.crf.lattice import EDGE
from nerkit.crf.tagset import OUT, TagSet
from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.network.export import exported, with_weights
from nerkit.models.bilstm.network.modules import Network
from nerkit.training.data import Data

_HANDICAP = 3.0  # how far a tag that is added to a frozen model starts below O


@dataclass(frozen=True)
class Start:
    """The model that another starts from."""

    model: Model
    parents: Mapping[str, str] = field(default_factory=dict)  # for a new label, the old one that it continues
    frozen: Model | None = None  # a model within it whose tags must go on scoring exactly as they do
    score: float = 0.0  # its F1 on the data

    def network_for(self, model: Model) -> Network:
        network = Network(model)
        weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
        weights["table.weight"][:] = self.model.weights["table.weight"][0]  # a new word starts as unknown
        for name, rows, new, old in _shared_blocks(model, weights, self.model, self.parents):
            weights[name][rows] = 0  # so that new units add nothing to old ones
            weights[name][new] = self.model.weights[name][old]
        if self.frozen is self.model:
            _start_below_outside(network, ~np.isin(model.tagset.names(), self.model.tagset.names()))
        if self.frozen:
            parameters = dict(network.named_parameters())
            for name, rows, _, _ in _shared_blocks(model, weights, self.frozen, {}):
                _freeze(parameters[name], rows)
        return network

    def averaged_into(self, model: Model, data: Data) -> Model:
        """`model` with some of the weights that it started from mixed back in (Wortsman et al. 2022)."""
        if not (share := model.settings.start_share):
            return model
        with torch.random.fork_rng([]):
            torch.manual_seed(model.settings.seed)
            before = with_weights(model, self.network_for(model)).weights
        learnt = {name: array for name, array in model.weights.items() if array.dtype != bool}
        mixed = {name: share * before[name] + (1 - share) * array for name, array in learnt.items()}
        return exported(replace(model, weights=model.weights | mixed), data.train[:5])


Index = tuple[Array, ...]


def _shared_blocks(
    model: Model, weights: Mapping[str, Array], start: Model, parents: Mapping[str, str]
) -> Iterator[tuple[str, Index, Index, Index]]:
    """For each array of weights: the rows that `start` has too, and their common block in each model."""
    renamed = TagSet([parents.get(label, label) for label in model.tagset.labels], model.tagset.prefixes)
    tags = _common(renamed.names(), start.tagset.names())
    layers = _first(min(model.layers, start.layers))
    emissions = _repeated(tags, layers.shape[1], len(model.tagset), len(start.tagset))
    with_edge = _with_last(tags)
    units, old_units = model.settings.hidden, start.settings.hidden
    gates, states = (_repeated(_first(old_units), count, units, old_units) for count in (4, 2))
    inputs = _first(start.weights["lstm.weight_ih_l0"].shape[1] - 1)
    # By the start of an array's name, the places along each axis that the two have in common.
    special: dict[str, list[Array | None]] = {
        "lstm.weight_ih": [gates, _with_last(inputs)],
        "lstm": [gates],
        "output.parts": [
            layers,
            _common(renamed.parts()[0], start.tagset.parts()[0]),
            _with_last(states),
        ],
        "memory.write.weight": [None, states],
        "cloze.weight": [None, states],
        "memory.correct": [emissions],
        "crf.transitions": [layers, with_edge, with_edge],
        "crf.nesting": [layers[:, :-1], tags, tags],
    }
    for name, array in weights.items():
        if array.dtype != bool:
            given = next((axes for prefix, axes in special.items() if name.startswith(prefix)), [])
            sizes = start.weights[name].shape
            axes = [_first(size) if axis is None else axis for axis, size in zip_longest(given, sizes)]
            new, old = (np.ix_(*(axis[side] for axis in axes)) for side in (0, 1))
            rows = (
                new
                if name.startswith("crf")
                else np.ix_(*(axis[0] for axis in axes[: max(len(axes) - 1, 1)]))
            )
            yield name, rows, new, old


# Each of these is [2, places]: places along an axis in the new model, and the same in the old one.


def _first(count: int) -> Array:
    return np.tile(np.arange(count), (2, 1))


def _with_last(places: Array) -> Array:
    return np.hstack([places, [[-1], [-1]]])


def _repeated(places: Array, count: int, new_size: int, old_size: int) -> Array:
    """The same places in each of several stretches of the axis."""
    return np.hstack([places + number * np.array([[new_size], [old_size]]) for number in range(count)])


def _common(new: list[str], old: list[str]) -> Array:
    """The names that both lists hold."""
    place = {name: number for number, name in enumerate(old)}
    pairs = [(number, place[name]) for number, name in enumerate(new) if name in place]
    return np.array(pairs, int).reshape(-1, 2).T


def _freeze(weights: Tensor, rows: Index) -> None:
    learns = np.ones(weights.shape, np.float32)
    learns[rows] = 0
    if weights.requires_grad and learns.any():
        weights.register_hook(partial(_masked, torch.from_numpy(learns)))
    else:
        weights.requires_grad_(False)


def _masked(mask: Tensor, gradient: Tensor) -> Tensor:
    return gradient * mask.to(gradient.device)


@torch.no_grad()
def _start_below_outside(network: Network, new: Array) -> None:
    """Make each `new` tag a weaker O, so that it has little to overcome there, and much on an old entity."""
    own = network.output.parts[:, : len(new)]
    folded = network.output.made_of @ network.output.parts
    own[:, new] += folded[:, [OUT]] - folded[:, new]
    own[:, :, -1][:, new] -= _HANDICAP
    like = np.where(new, OUT, np.arange(len(new)))
    with_edge = np.append(like, EDGE)
    network.crf.transitions[:] = network.crf.transitions[:, with_edge][:, :, with_edge]
    for weights in network.memory.correct.parameters() if network.memory else ():
        by_tag = weights.unflatten(0, (-1, len(new)))
        by_tag[:] = by_tag[:, like]
