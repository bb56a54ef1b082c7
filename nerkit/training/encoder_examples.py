"""An epoch's steps for a transformer. It learns plain BIO tags, which any reader of its folder knows."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from nerkit.arrays import Array, starts_of
from nerkit.config import Settings
from nerkit.crf.tagset import TagSet
from nerkit.models.transformer.windows import Splitter, Window, like_lengths
from nerkit.text.batch import Batch
from nerkit.training.augment import Augmenter
from nerkit.training.data import Data
from nerkit.training.examples import targets

_FEWEST_STEPS = 25  # in an epoch
_LATER_PIECES = 0.2  # the weight of a word's pieces after its first, which only transformers' pipeline reads


class Step(NamedTuple):
    windows: list[Window]
    allowed: Tensor  # [windows, pieces, the head's tags]: those that agree with the data
    weights: Tensor  # [windows, pieces]


def head_tags(tagset: TagSet) -> list[str]:
    if tagset.task == "tokens":
        return tagset.labels
    return ["O", *(f"{prefix}-{label}" for label in tagset.labels for prefix in "BI")]


def epoch_steps(
    data: Data, tagset: TagSet, splitter: Splitter, settings: Settings, epoch: int
) -> Iterator[Step]:
    """Batches of like lengths, which need little padding, in a random order."""
    rng, augment = random.Random(f"{settings.seed} {epoch}"), Augmenter(data.train, settings)
    documents = [varied for document in data.train for varied in augment(document, rng)]
    rng.shuffle(documents)
    batch = Batch.of(documents)
    _, (known,) = targets(documents, batch.lengths, tagset, 1)
    first, later = (known @ tags for tags in _as_head_tags(tagset))
    windows = splitter.windows(batch)
    starts = starts_of(np.array([len(window.places) for window in windows]))
    share = min(settings.batch_tokens / len(batch.tokens), 1 / _FEWEST_STEPS)
    groups = list(like_lengths(windows, round(share * sum(len(window.pieces) for window in windows))))
    for group in rng.sample(groups, len(groups)):
        rows = [_by_piece(windows[n], first[starts[n] :], later[starts[n] :]) for n in group]
        allowed, weights = map(list, zip(*rows, strict=True))
        yield Step([windows[n] for n in group], pad_sequence(allowed, True, 1), pad_sequence(weights, True))


def _as_head_tags(tagset: TagSet) -> tuple[Array, Array]:
    """[tags, the head's tags] for a word's first piece, and for later ones, which continue its entity."""
    one_hot = np.eye(len(head_tags(tagset)), dtype=bool)
    if tagset.task == "tokens":
        return one_hot, one_hot
    inside = 2 * tagset.label + 2
    return one_hot[inside - (tagset.opens & (inside > 0))], one_hot[inside]


def _by_piece(window: Window, first: Array, later: Array) -> tuple[Tensor, Tensor]:
    """The tags that each piece may have, and its weight. Both masks begin with the window's first token."""
    pieces, places, end = window
    allowed, weights = np.ones((len(pieces), first.shape[1]), bool), np.zeros(len(pieces), np.float32)
    allowed[places[0] : end] = later[: len(places)].repeat(np.diff([*places, end]), axis=0)
    weights[places[0] : end] = _LATER_PIECES
    allowed[places], weights[places] = first[: len(places)], 1
    return torch.from_numpy(allowed), torch.from_numpy(weights)
