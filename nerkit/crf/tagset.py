"""The CRF's tags: BIOES over a model's labels, their legal order, and the masks that constrain them."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from nerkit.arrays import Array, ranges
from nerkit.documents import Span, Task

OUT, BEGIN, INSIDE, END, SINGLE = range(5)  # the prefixes; OUT is also the number of its tag
ANY = -1  # in place of a tag that is not known; tables indexed by tag have a last row for it


class Spans(NamedTuple):
    """Many spans as arrays, counted in the tokens of a whole batch."""

    starts: Array
    ends: Array
    labels: Array


class TagSet:
    """`prefixes` holds the letters in use: "OBIES" for entities, "S" where each token has its own label."""

    def __init__(self, labels: Sequence[str], prefixes: str = "OBIES") -> None:
        self.labels = list(labels)
        self.prefixes = prefixes
        self.number = {label: number for number, label in enumerate(labels)}
        tags = [(OUT, -1)] if "O" in prefixes else []
        in_span = ["OBIES".index(letter) for letter in prefixes if letter != "O"]
        tags += [(prefix, label) for label in range(len(labels)) for prefix in in_span]
        self.prefix, self.label = np.array(tags).T
        self.opens = (self.prefix != INSIDE) & (self.prefix != END)
        self.closes = (self.prefix != INSIDE) & (self.prefix != BEGIN)
        self._tag = np.zeros((len(labels) + 1, 5), int)  # label -1 stands for no entity, which is tag 0
        self._tag[self.label, self.prefix] = np.arange(len(tags))

    def __len__(self) -> int:
        return len(self.prefix)

    @property
    def task(self) -> Task:
        return "entities" if "O" in self.prefixes else "tokens"

    def names(self) -> list[str]:
        labels = [*self.labels, ""]
        return [f"{'OBIES'[p]}-{labels[label]}" for p, label in zip(self.prefix, self.label, strict=True)]

    def parts(self) -> tuple[list[str], Array]:
        """The names of all tags, prefixes and labels, and [tags, parts]: which of them make each tag."""
        names = [*self.names(), *"OBIES", *(f"-{label}" for label in self.labels)]
        is_label = self.label[:, None] == np.arange(len(self.labels))
        return names, np.hstack([np.eye(len(self)), np.eye(5)[self.prefix], is_label]).astype(np.float32)

    def legal_transitions(self) -> Array:
        """[previous, next], with the sentence's edge last."""
        opens, closes = np.append(self.opens, True), np.append(self.closes, True)
        label = np.append(self.label, -1)
        return np.where(closes[:, None], opens, ~opens & (label[:, None] == label))

    def gather(self, spans: Iterable[Iterable[Span]], starts: Array) -> Spans:
        """Join the spans of sentences that begin at `starts`. A label that the set lacks becomes -1."""
        rows = [
            (start + span.start, start + span.end, self.number.get(span.label, -1))
            for start, sentence in zip(starts.tolist(), spans, strict=True)
            for span in sentence
        ]
        return Spans(*np.array(rows, int).reshape(-1, 3).T)

    def encode(self, spans: Spans, tokens: int, elsewhere: int = OUT) -> Array:
        """The tag of each token under spans that do not overlap."""
        starts, ends, labels = spans
        tags = np.full(tokens, elsewhere)
        tags[ranges(starts, ends - starts)] = self._tag[labels, INSIDE].repeat(ends - starts)
        tags[ends - 1] = self._tag[labels, END]
        tags[starts] = self._tag[labels, np.where(ends - starts == 1, SINGLE, BEGIN)]
        return tags

    def decode(self, tags: Array, lengths: Array) -> Spans:
        """The spans in a path. An illegal one, which only a softmax gives, is read as conlleval would."""
        label = self.label[tags]
        breaks = np.ones(len(tags) + 1, bool)
        breaks[1:-1] = self.closes[tags[:-1]] | self.opens[tags[1:]] | (label[:-1] != label[1:])
        breaks[lengths.cumsum()] = True
        starts = np.flatnonzero(breaks[:-1] & (label >= 0))
        return Spans(starts, np.flatnonzero(breaks[1:] & (label >= 0)) + 1, label[starts])

    # Each mask below is [tokens, tags], and true where a tag is allowed.

    def agreeing_with(self, tags: Array) -> Array:
        """Only the given tags, and anything where the tag is ANY."""
        return (tags[:, None] == np.arange(len(self))) | (tags == ANY)[:, None]

    def unannotated(self, annotated: Collection[str] | None) -> Array:
        """[tags]: those that `O` may stand for in a file that annotates only some labels."""
        hidden = [annotated is not None and label not in annotated for label in self.labels]
        return np.array([*hidden, True])[self.label]

    def within(self, outer: Array) -> Array:
        """Spans that lie inside those of the tags `outer`."""
        fits = (self.opens | ~self.opens[:, None]) & (self.closes | ~self.closes[:, None])
        fits[self.prefix == OUT] = self.prefix == OUT
        return np.vstack([fits, np.ones(len(self), bool)])[outer]

    def on_words(self, sizes: Array) -> Array:
        """For characters that form words of `sizes`: spans of whole words; of one each without O."""
        last = np.zeros((sizes.sum(), 1), bool)
        last[sizes.cumsum() - 1] = True
        first = np.roll(last, 1)
        if "O" not in self.prefixes:
            return (first == self.opens) & (last == self.closes)
        return (first | ~self.opens) & (last | ~self.closes) | (self.prefix == OUT)
