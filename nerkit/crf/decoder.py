"""From emissions to spans: a constrained Viterbi for each layer of nesting, outside in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nerkit.arrays import Array, starts_of
from nerkit.crf.lattice import EDGE, Lattice
from nerkit.crf.stretches import in_stretches
from nerkit.crf.tagset import ANY, Spans, TagSet
from nerkit.documents import Span, outside_in


@dataclass(frozen=True)
class CRF:
    tagset: TagSet
    transitions: Array  # [layers, previous, next], with -inf where a transition is illegal
    nesting: Array | None = None  # [layers - 1, outer tag, tag]: what the layer outside adds to emissions
    temperature: float = 1.0  # every score is divided by it, so that probabilities can be trusted

    def calibrated(self, bonus: float, temperature: float = 1.0) -> "CRF":
        """The same CRF with a bonus for each outermost entity, and with this temperature."""
        transitions = self.transitions.copy()
        transitions[0, :, :EDGE] += bonus * (self.tagset.opens & (self.tagset.label >= 0))
        return CRF(self.tagset, transitions, self.nesting, temperature)


class Emissions(NamedTuple):
    """A network's scores for some sentences. A position is a token, or one of its characters."""

    scores: Array  # [positions, layers * tags]
    lengths: Array  # each sentence's tokens
    sizes: Array | None = None  # each token's positions, unless all have one


def decode(
    crf: CRF, emissions: Emissions, scores: bool = False, given: Sequence[list[Span]] = ()
) -> list[list[Span]]:
    """The spans of each sentence, with their probabilities if `scores`. They include those `given`."""
    found, *inner = (
        _by_sentence(spans, chances, emissions.lengths, crf.tagset.labels)
        for spans, chances in _layers(crf, emissions, scores, given)
    )
    for layer in [*inner, given]:
        for number, spans in enumerate(layer):
            if spans:
                # Of two equal spans the outer one counts, but a given one comes before the model's.
                ranked = spans + found[number] if layer is given else found[number] + spans
                first: dict[tuple[int, int, str], Span] = {}
                found[number] = outside_in(s for s in ranked if first.setdefault(s[:3], s) is s)
    return found


def _layers(
    crf: CRF, emissions: Emissions, scores: bool, given: Sequence[list[Span]]
) -> Iterator[tuple[Spans, Array | None]]:
    """Each layer's spans and their probabilities, an inner one's being joint with those around it."""
    tagset, (all_scores, lengths, sizes) = crf.tagset, emissions
    edges = np.arange(len(all_scores) + 1) if sizes is None else np.append(0, sizes.cumsum())
    positions = np.diff(edges[lengths.cumsum()], prepend=0)
    on_tokens = [] if sizes is None else [tagset.on_words(sizes)]
    masks = list(on_tokens)
    if any(given):
        # A span whose label the model lacks is held at O here, and joins the others at the end.
        starts, ends, labels = tagset.gather(given, starts_of(lengths))
        tags = tagset.encode(Spans(edges[starts], edges[ends], labels), len(all_scores), ANY)
        masks.append(tagset.agreeing_with(tags))
    added, around = 0.0, np.ones(len(all_scores))
    for depth, transitions in enumerate(crf.transitions):
        layer = all_scores[:, depth * len(tagset) : (depth + 1) * len(tagset)] + added
        for mask in masks:
            layer[~mask] = -np.inf
        stretches = in_stretches(layer, positions, tagset)
        lattice = Lattice(layer / crf.temperature, transitions / crf.temperature, stretches)
        path = lattice.best_path()
        starts, ends, labels = spans = tagset.decode(path, stretches)
        chances = lattice.probabilities(path, starts, ends) * around[starts] if scores and len(ends) else None
        yield Spans(edges.searchsorted(starts, "right") - 1, edges.searchsorted(ends), labels), chances
        if not len(starts) or crf.nesting is None or depth == len(crf.nesting):
            return
        outer = tagset.encode(spans, len(path))
        added, masks = crf.nesting[depth, outer], [*on_tokens, tagset.within(outer)]
        if chances is not None:
            around[tagset.label[outer] >= 0] = chances.repeat(ends - starts)


def _by_sentence(spans: Spans, chances: Array | None, lengths: Array, labels: list[str]) -> list[list[Span]]:
    edges = np.append(0, lengths.cumsum())
    shifts = edges[edges.searchsorted(spans.starts, "right") - 1]
    fields = [(spans.starts - shifts).tolist(), (spans.ends - shifts).tolist()]
    fields.append([labels[label] for label in spans.labels.tolist()])
    flat = list(map(Span, *fields) if chances is None else map(Span, *fields, chances.tolist()))
    cuts = spans.starts.searchsorted(edges).tolist()
    return [flat[start:end] for start, end in pairwise(cuts)]
