"""From emissions to spans: a constrained Viterbi for each layer of nesting, outside in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nerkit.arrays import Array
from nerkit.crf.chain import Chain
from nerkit.crf.found import NOTHING, Found
from nerkit.crf.lattice import EDGE, Lattice
from nerkit.crf.stretches import in_stretches
from nerkit.crf.tagset import ANY, Spans, TagSet
from nerkit.documents import Span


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

    @cached_property
    def chains(self) -> list[Chain]:
        """One for each layer."""
        return [Chain(transitions, self.temperature) for transitions in self.transitions]


class Emissions(NamedTuple):
    """A network's scores for some sentences. A position is a token, or one of its characters."""

    scores: Array  # [positions, layers * tags]
    lengths: Array  # each sentence's tokens
    sizes: Array | None = None  # each token's positions, unless all have one


def decode(
    crf: CRF, emissions: Emissions, scores: bool = False, given: Sequence[list[Span]] = ()
) -> list[list[Span]]:
    """The spans of each sentence, with their probabilities if `scores`. They include those `given`."""
    spans = Found.of(given, emissions.lengths)
    return decoded(crf, emissions, scores, spans).by_sentence(emissions.lengths)


def decoded(crf: CRF, emissions: Emissions, scores: bool = False, given: Found = NOTHING) -> Found:
    """What `decode` gives, as arrays. A given span comes before an equal one of the model's, with score 1."""
    if scores:
        given = replace(given, scores=np.ones(len(given)))
    return Found.joined([given, *_layers(crf, emissions, scores, given)])


def _layers(crf: CRF, emissions: Emissions, scores: bool, given: Found) -> Iterator[Found]:
    """Each layer's spans, an inner one's probability being joint with those around it."""
    tagset, (all_scores, lengths, sizes) = crf.tagset, emissions
    edges = np.arange(len(all_scores) + 1) if sizes is None else np.append(0, sizes.cumsum())
    positions = lengths if sizes is None else np.diff(edges[lengths.cumsum()], prepend=0)
    on_tokens = None if sizes is None else tagset.on_words(sizes)
    # A given span whose label the model lacks is held at O here, and joins the others at the end.
    numbers = np.array([tagset.number.get(label, -1) for label in given.labels], int)
    outer, around = None, np.ones(len(all_scores))
    for depth, chain in enumerate(crf.chains):
        layer = all_scores[:, depth * len(tagset) : (depth + 1) * len(tagset)]
        if outer is not None and crf.nesting is not None:
            layer = np.where(tagset.within(outer), layer + crf.nesting[depth - 1, outer], -np.inf)
        elif len(given):
            tags = tagset.encode(Spans(edges[given.starts], edges[given.ends], numbers), len(layer), ANY)
            layer, held = layer.copy(), np.flatnonzero(tags != ANY)
            layer[held] = np.where(tagset.agreeing_with(tags[held]), layer[held], -np.inf)
        if on_tokens is not None:
            layer = np.where(on_tokens, layer, -np.inf)
        stretches = in_stretches(layer, positions, tagset)
        path = Lattice(layer, chain, stretches).best_path()
        starts, ends, labels = spans = tagset.decode(path, stretches)
        chances = _probabilities(layer, chain, stretches, path, spans) * around[starts] if scores else None
        tokens = edges.searchsorted(starts, "right") - 1, edges.searchsorted(ends)
        yield Found(*tokens, np.array(tagset.labels, object)[labels], chances, np.full(len(starts), None))
        if not len(starts) or crf.nesting is None or depth == len(crf.nesting):
            return
        outer = tagset.encode(spans, len(path))
        if chances is not None:
            around[tagset.label[outer] >= 0] = chances.repeat(ends - starts)


def _probabilities(emissions: Array, chain: Chain, lengths: Array, path: Array, spans: Spans) -> Array:
    """Only the sentences that have a span are summed over."""
    if not len(spans.starts):
        return np.zeros(0)
    has_span = np.zeros(len(lengths), bool)
    has_span[lengths.cumsum().searchsorted(spans.starts, "right")] = True
    tokens = np.flatnonzero(has_span.repeat(lengths))
    starts = tokens.searchsorted(spans.starts)
    lattice = Lattice(emissions.take(tokens, axis=0), chain, lengths[has_span])
    return lattice.probabilities(path[tokens], starts, starts + spans.ends - spans.starts)
