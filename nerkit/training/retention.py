"""Adding labels to a model without losing those it has, from data that annotates only the new ones."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib.resources import files

import numpy as np
import torch

from nerkit.arrays import Array
from nerkit.crf.lattice import EDGE
from nerkit.crf.tagset import OUT
from nerkit.documents import Document, Sentence, Span, outside_in
from nerkit.evaluation.scores import identity
from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.network.modules import Network
from nerkit.models.bilstm.source import BiLSTM
from nerkit.models.catalogue import suited_to
from nerkit.models.source import find_spans
from nerkit.training.data import Data

_HANDICAP = 3.0  # how far a new tag starts below O


def with_old_labels(data: Data, start: Model) -> Data:
    """The data, and wherever it has no entity, what `start` finds of the labels that it does not annotate.

    A little data shows few of the old labels' entities, so sentences full of names join it. Those in
    rehearsal.txt are the text of data/sample, which a model wrote.
    """
    old, source = frozenset(start.tagset.labels) - set(data.labels), BiLSTM(start)

    def filled(sentence: Sentence, found: list[Span]) -> Sentence:
        kept = sentence.leaves_room_for(span for span in found if span.label in old)
        return replace(sentence, spans=outside_in(sentence.spans + kept))

    def completed(documents: Sequence[Document], annotates: frozenset[str] | None = None) -> list[Document]:
        found = iter(find_spans(source, documents))
        groups = ([filled(sentence, next(found)) for sentence in each.sentences] for each in documents)
        return [Document(sentences, annotates=annotates) for sentences in groups]

    lines = files(__package__).joinpath("rehearsal.txt").read_text("utf-8").splitlines()
    everyday = (
        []
        if start.extra_columns
        else [line for line in lines if suited_to(line).unit == start.tokenizer.unit]
    )
    rehearsed = completed(start.tokenizer.split(everyday), annotates=old)
    return replace(data, train=completed(data.train) + rehearsed, dev=completed(data.dev))


def can_freeze(start: Model, model: Model) -> bool:
    """Whether output weights alone can learn what is new. If not, the whole network trains as usual.

    They cannot learn a new depth, nor tell words apart once the token loss has made all O's look alike.
    """
    adds_labels = len(model.tagset) > len(start.tagset) and model.layers == start.layers
    return adds_labels and not start.settings.token_loss


def protect(network: Network, model: Model, start: Model) -> None:
    """Let only the new tags' own weights learn. The old tags then score exactly as they did."""
    new_part = ~np.isin(model.tagset.parts()[0], start.tagset.parts()[0])
    new = new_part[: len(model.tagset)]
    _start_below_outside(network, new)
    new_or_edge = np.append(new, False)
    masks = {
        "output.parts": new_part[:, None],
        "memory.correct.weight": np.tile(new, model.layers)[:, None],
        "crf.transitions": new_or_edge[:, None] | new_or_edge,
    }
    for name, weights in network.named_parameters():
        if name in masks and weights.requires_grad:
            weights.register_hook(partial(_masked, torch.from_numpy(masks[name])))
        else:
            weights.requires_grad_(False)


def _masked(mask: torch.Tensor, gradient: torch.Tensor) -> torch.Tensor:
    return gradient * mask.to(gradient.device)


@torch.no_grad()
def _start_below_outside(network: Network, new: Array) -> None:
    """Make each `new` tag a weaker O, so that it has little to overcome there, and much on an old entity."""
    own = network.output.parts[:, : len(new)]
    folded = network.output.made_of @ network.output.parts
    own[:, new] += folded[:, [OUT]] - folded[:, new]
    own[:, :, -1][:, new] -= _HANDICAP
    like = np.where(new, OUT, np.arange(len(new)))
    network.crf.transitions[:] = network.crf.transitions[:, np.append(like, EDGE)][
        :, :, np.append(like, EDGE)
    ]
    for weights in network.memory.correct.parameters() if network.memory else ():
        by_tag = weights.unflatten(0, (-1, len(new)))
        by_tag[:] = by_tag[:, like]


def movement(start: Model, model: Model, data: Data) -> str:
    """How the two models differ, on the data, in the labels that `start` has."""
    documents, old = [*data.train, *data.dev], set(start.tagset.labels)
    before, after = (
        {(number, identity(s)) for number, spans in enumerate(found) for s in spans if s.label in old}
        for found in (find_spans(BiLSTM(each), documents) for each in (start, model))
    )
    were, are, same = len(before), len(after), len(before & after)
    changes = f"{were - same:,} are gone or relabelled, and {are - same:,} have come"
    return f"Of the {were:,} entities of the old labels in the text trained on, {changes}."
