"""From documents to their spans: emissions, then a constrained Viterbi for each layer, outside in."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from nerkit.arrays import Array, starts_of
from nerkit.crf import Lattice
from nerkit.documents import Document, Span, outside_in, sentences_of
from nerkit.errors import NerkitError
from nerkit.features.batch import Batch
from nerkit.features.characters import by_character, by_word
from nerkit.model import Model
from nerkit.tagset import UNKNOWN, Spans


class Decoder:
    """`emit` gives a batch's emissions: it is an Engine, or the torch network while that is trained."""

    def __init__(self, model: Model, emit: Callable[[Batch], Array]) -> None:
        self.model = model
        self._emit = emit
        transitions = np.where(model.weights["crf.forbidden"], -np.inf, model.weights["crf.transitions"])
        self._transitions = transitions / model.temperature

    def find(
        self, documents: Sequence[Document], scores: bool, constrained: bool = False
    ) -> list[list[Span]]:
        """The spans of each sentence. If `constrained`, those that the sentences bring are kept."""
        sentences = list(sentences_of(documents))
        if not sentences:
            return []
        if len(sentences[0].columns) != len(self.model.extra_columns):
            columns = ", ".join(map(str, self.model.extra_columns)) or "none"
            raise NerkitError(
                f"this model reads extra columns ({columns}); give it a CoNLL file that has them"
            )
        batch = Batch.of(documents)
        if not self.model.featurizer.by_character or max(map(len, batch.words)) == 1:
            return self._decode(documents, batch, scores, constrained, None)
        sizes = np.array([len(word) for word in batch.words])[batch.tokens]
        split = [by_character(document) for document in documents]
        found = self._decode(split, Batch.of(split), scores, constrained, self.model.tagset.on_words(sizes))
        return [by_word(spans, sentence.tokens) for spans, sentence in zip(found, sentences, strict=True)]

    def _decode(
        self, documents: Sequence[Document], batch: Batch, scores: bool, constrained: bool, mask: Array | None
    ) -> list[list[Span]]:
        tagset, lengths = self.model.tagset, batch.lengths
        given = [sentence.spans for sentence in sentences_of(documents)] if constrained else []
        allowed = mask
        if any(given):
            # A span whose label the model lacks is held at O here, and joins the others at the end.
            tags = tagset.encode(tagset.gather(given, starts_of(lengths)), len(batch.tokens), UNKNOWN)
            allowed = _both(tagset.agreeing_with(tags), mask)
        layers = self._layers(self._emit(batch), lengths, scores, allowed, mask)
        found, *inner = (self._by_sentence(spans, certainty, lengths) for spans, certainty in layers)
        for layer in [*inner, given]:
            for number, spans in enumerate(layer):
                if spans:
                    # Of two equal spans the outer one counts, but a rule's comes before the model's.
                    ranked = spans + found[number] if layer is given else found[number] + spans
                    first: dict[tuple[int, int, str], Span] = {}
                    found[number] = outside_in(s for s in ranked if first.setdefault(s[:3], s) is s)
        return found

    def _layers(
        self, emissions: Array, lengths: Array, scores: bool, allowed: Array | None, mask: Array | None
    ) -> list[tuple[Spans, Array | None]]:
        """Each layer's spans and their probabilities, an inner one's being joint with those around it."""
        tagset = self.model.tagset
        layers: list[tuple[Spans, Array | None]] = []
        outer, around = None, np.ones(len(emissions))
        for depth, transitions in enumerate(self._transitions):
            layer = emissions[:, depth * len(tagset) : (depth + 1) * len(tagset)]
            if outer is not None:
                layer = layer + self.model.weights["crf.nesting"][depth - 1, outer]
                allowed = _both(tagset.within(outer), mask)
            if allowed is not None:
                layer = np.where(allowed, layer, -np.inf)
            lattice = Lattice(layer / self.model.temperature, transitions, lengths)
            path = lattice.best_path()
            spans = tagset.decode(path, lengths)
            if not len(spans.starts):
                break
            certainty = None
            if scores:
                certainty = lattice.probabilities(path, spans.starts, spans.ends) * around[spans.starts]
            layers.append((spans, certainty))
            if depth + 1 < self.model.layers:
                outer = tagset.encode(spans, len(path))
                if certainty is not None:
                    around[tagset.label[outer] >= 0] = certainty.repeat(spans.ends - spans.starts)
        return layers or [(spans, None)]

    def _by_sentence(self, spans: Spans, certainty: Array | None, lengths: Array) -> list[list[Span]]:
        edges = np.append(0, lengths.cumsum())
        shifts = edges[edges.searchsorted(spans.starts, "right") - 1]
        fields = [(spans.starts - shifts).tolist(), (spans.ends - shifts).tolist()]
        fields.append([self.model.tagset.labels[label] for label in spans.labels.tolist()])
        flat = list(map(Span, *fields) if certainty is None else map(Span, *fields, certainty.tolist()))
        cuts = spans.starts.searchsorted(edges).tolist()
        return [flat[start:end] for start, end in pairwise(cuts)]


def _both(mask: Array, other: Array | None) -> Array:
    return mask if other is None else mask & other
