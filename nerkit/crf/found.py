"""The spans of a whole batch, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from nerkit.arrays import Array, starts_of
from nerkit.documents import Span


@dataclass(frozen=True)
class Found:
    """Spans in `outside_in` order, counted in the tokens of the batch."""

    starts: Array
    ends: Array
    labels: Array  # of strings
    scores: Array | None
    ids: Array  # of strings, or None where no rule gave one

    @classmethod
    def of(cls, sentences: Sequence[Sequence[Span]], lengths: Array) -> "Found":
        spans = [span for sentence in sentences for span in sentence]
        starts, ends, labels, scores, ids = np.array(spans, object).reshape(-1, 5).T
        shifts = starts_of(lengths)[: len(sentences)].repeat([len(sentence) for sentence in sentences])
        chances = None if None in scores else scores.astype(float)
        return cls(starts.astype(int) + shifts, ends.astype(int) + shifts, labels, chances, ids)

    @classmethod
    def joined(cls, many: Sequence["Found"]) -> "Found":
        """All their spans. Of equal ones the first counts."""
        many = [found for found in many if len(found)] or [NOTHING]
        if len(many) == 1:
            return many[0]
        starts, ends, labels, scores, ids = zip(*(vars(found).values() for found in many), strict=True)
        chances = None if any(each is None for each in scores) else np.concatenate(scores)
        found = cls(np.hstack(starts), np.hstack(ends), np.hstack(labels), chances, np.hstack(ids))
        found = found[np.lexsort([-found.ends, found.starts])]
        is_new = np.ones(len(found), bool)
        for back in range(1, len(many)):
            same = (found.starts[back:] == found.starts[:-back]) & (found.ends[back:] == found.ends[:-back])
            if not same.any():
                break
            is_new[back:][same] &= found.labels[back:][same] != found.labels[:-back][same]
        return found[is_new]

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, some: Array) -> "Found":
        scores = None if self.scores is None else self.scores[some]
        return Found(self.starts[some], self.ends[some], self.labels[some], scores, self.ids[some])

    def shifted(self, tokens: int) -> "Found":
        return replace(self, starts=self.starts + tokens, ends=self.ends + tokens)

    def between(self, start: int, stop: int) -> "Found":
        """What the tokens `start:stop` hold of the spans, counted from `start`."""
        found = self[(self.ends > start) & (self.starts < stop)].shifted(-start)
        return replace(found, starts=np.maximum(found.starts, 0), ends=np.minimum(found.ends, stop - start))

    def depths(self) -> Array:
        """How many others each span lies in."""
        return np.arange(len(self)) - np.sort(self.ends).searchsorted(self.starts, "right")

    def columns(self) -> tuple[list[str], list[float] | list[None], list[str | None]]:
        """The labels, the scores and the ids."""
        scores = [None] * len(self) if self.scores is None else self.scores.tolist()
        return self.labels.tolist(), scores, self.ids.tolist()

    def by_sentence(self, lengths: Array) -> list[list[Span]]:
        edges = np.append(0, lengths.cumsum())
        shifts = edges[edges.searchsorted(self.starts, "right") - 1]
        starts, ends = self.starts - shifts, self.ends - shifts
        spans = list(map(Span, starts.tolist(), ends.tolist(), *self.columns()))
        return [spans[start:end] for start, end in pairwise(self.starts.searchsorted(edges).tolist())]


NOTHING = Found.of([], np.zeros(0, int))
