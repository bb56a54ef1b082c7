"""The texts most worth labelling: those with the most that the model is unsure of, and that no other has.

A word's doubt is the chance that its likeliest tag is wrong, so a text with no predicted entity has some
too. A word's worth is the geometric mean of its doubt here and of its doubts summed over all the texts, so
one that will come again counts for more than a typing mistake. A text is worth the sum of its words. Texts
are taken greedily, and each halves what its words are worth in the rest, lest one hard word fill the round.
"""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from math import sqrt
from typing import Generic, NamedTuple, TypeVar

from nerkit.documents import Document
from nerkit.runtime.marginals import Marginals, marginals
from nerkit.runtime.tagger import Tagger
from nerkit.text.offsets import with_text
from nerkit.text.ranges import CJK
from nerkit.threads import in_order

Item = TypeVar("Item")

_DECAY = 0.5
_LONG = 60  # tokens. A longer text is judged as if it were cut to this length, since it costs more to label
_ALIKE = 0.5  # the share of their words and word pairs from which two texts are near-copies
_HELD = 20_000  # texts, of which only the best are kept as more are read
_WORD = re.compile(rf"[^\W\d_{CJK}]+|[^\W\d_]")


class _Candidate(NamedTuple, Generic[Item]):
    item: Item
    text: str
    doubts: dict[str, float]  # by word


def pick(
    tagger: Tagger,
    batches: Iterable[Sequence[tuple[Item, str | Document]]],
    number: int,
    labelled: Sequence[str] = (),
) -> list[Item]:
    """The items of so many texts, in their own order. None is a near-copy of another or of one `labelled`."""

    def candidates(batch: Sequence[tuple[Item, str | Document]]) -> list[_Candidate[Item]]:
        found = marginals(tagger, [content for _, content in batch])
        return [
            _Candidate(item, with_text(one.document).text or "", _doubts(one))
            for (item, _), one in zip(batch, found, strict=True)
            if len(one.chances)
        ]

    held: list[_Candidate[Item]] = []
    totals = Counter[str]()
    for some in in_order(candidates, batches, tagger.threads):
        held += some
        for candidate in some:
            totals.update(candidate.doubts)
        if len(held) > _HELD + 2 * number:
            held = _best(held, totals, number, labelled)
    return [candidate.item for candidate in _best(held, totals, number, labelled)]


def _doubts(text: Marginals) -> dict[str, float]:
    words = [token.lower() for sentence in text.document.sentences for token in sentence.tokens]
    doubts = (1 - text.chances.max(axis=1)).clip(0) * min(1, _LONG / len(words))
    return {word: doubt for doubt, word in sorted(zip(doubts.tolist(), words, strict=True))}


def _best(
    candidates: list[_Candidate[Item]], totals: Counter[str], number: int, labelled: Sequence[str]
) -> list[_Candidate[Item]]:
    """A worth can only fall, so it is worked out again only for the text at the top of the heap."""
    taken, weights = _Copies(labelled), defaultdict[str, float](lambda: 1.0)

    def worth(candidate: _Candidate[Item]) -> float:
        return sum(sqrt(doubt * totals[word]) * weights[word] for word, doubt in candidate.doubts.items())

    heap = sorted((-worth(candidate), place) for place, candidate in enumerate(candidates))
    chosen: list[int] = []
    while heap and len(chosen) < number:
        known, place = heapq.heappop(heap)
        candidate = candidates[place]
        if (now := -worth(candidate)) > known:
            heapq.heappush(heap, (now, place))
        elif taken.admits(candidate.text):
            chosen.append(place)
            for word in candidate.doubts:
                weights[word] *= _DECAY
    return [candidates[place] for place in sorted(chosen)]


class _Copies:
    """Texts by their words and word pairs. Case, digits and punctuation make no difference."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._sizes: list[int] = []
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        for text in texts:
            self._add(set(_shingles(text)))

    def admits(self, text: str) -> bool:
        """Add the text, unless it is a near-copy of one that is here."""
        own = set(_shingles(text))
        shared = Counter(chain.from_iterable(self._holders.get(shingle, ()) for shingle in own))
        if any(count >= _ALIKE * (len(own) + self._sizes[other] - count) for other, count in shared.items()):
            return False
        self._add(own)
        return True

    def _add(self, shingles: set[str]) -> None:
        for shingle in shingles:
            self._holders[shingle].append(len(self._sizes))
        self._sizes.append(len(shingles))


def _shingles(text: str) -> Iterator[str]:
    words = _WORD.findall(text.casefold()) or [""]
    return chain(words, map(" ".join, pairwise(words)))
