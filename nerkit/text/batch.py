"""Documents flattened into the arrays that the network and the CRF work on."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count, pairwise, starmap
from math import ceil
from typing import TypeVar

import numpy as np

from nerkit.arrays import Array, owners, union
from nerkit.documents import Document, Sentence
from nerkit.text.tokens import Tokens
from nerkit.text.words import Words

Item = TypeVar("Item")

CHUNK_TOKENS = 24_000  # worked on at once, so that memory stays flat however much there is
MEMORY_TOKENS = 1500  # a longer document is remembered as several passages


@dataclass(frozen=True)
class Batch:
    distinct: Words
    tokens: Array  # each token as its place in `distinct`
    lengths: Array  # of the sentences
    passages: Array  # for each sentence, the number of the passage that it shares a memory with
    columns: list[list[str]]  # extra inputs, each with a value per token

    @classmethod
    def of(cls, documents: Iterable[Document]) -> "Batch":
        if isinstance(documents, Tokens):
            words, places = Words.among(documents.joined, documents.starts, documents.ends)
            return cls(words, places, documents.lengths, owners(np.diff(_passage_edges(documents))), [])
        groups = [passage for document in documents for passage in passages(document.sentences)]
        sentences = list(chain.from_iterable(groups))
        tokens = list(chain.from_iterable(sentence.tokens for sentence in sentences))
        number_of: dict[str, int] = defaultdict(count().__next__)
        numbers = np.fromiter(map(number_of.__getitem__, tokens), np.intp, len(tokens))
        columns = zip(*(sentence.columns for sentence in sentences), strict=False)
        return cls(
            Words.of(list(number_of)),
            numbers,
            np.array([len(sentence.tokens) for sentence in sentences], int),
            np.arange(len(groups)).repeat([len(group) for group in groups]),
            [list(chain.from_iterable(column)) for column in columns],
        )

    @cached_property
    def words(self) -> list[str]:
        return self.distinct.strings()


def passages(sentences: Sequence[Sentence], limit: int = MEMORY_TOKENS) -> Iterator[list[Sentence]]:
    """Runs of whole sentences, each within `limit` tokens unless it is a single sentence."""
    passage: list[Sentence] = []
    size = 0
    for sentence in sentences:
        size += len(sentence.tokens)
        if size > limit and passage:
            yield passage
            passage, size = [], len(sentence.tokens)
        passage.append(sentence)
    if passage:
        yield passage


def grouped(items: Iterable[Item], size: Callable[[Item], int], limit: int) -> Iterator[list[Item]]:
    """Runs of items, each closed as soon as its sizes reach `limit`."""
    group, total = [], 0
    for item in items:
        group.append(item)
        total += size(item) + 1
        if total >= limit:
            yield group
            group, total = [], 0
    if group:
        yield group


def _passage_edges(tokens: Tokens) -> Array:
    """The first sentence of each of the `passages`, and at the end the number of sentences."""
    edges, firsts, cuts = tokens.edges, tokens.firsts, []
    for text in np.flatnonzero(np.diff(tokens.bounds) > MEMORY_TOKENS):
        first = firsts[text]
        while edges[firsts[text + 1]] - edges[first] > MEMORY_TOKENS:
            first = max(edges.searchsorted(edges[first] + MEMORY_TOKENS, "right") - 1, first + 1)
            cuts.append(first)
    return union(firsts, np.array(cuts, int))


def chunks(documents: Iterable[Document], size: int = CHUNK_TOKENS) -> Iterator[Sequence[Document]]:
    """The same sentences in the same order. Long documents are cut where their memory ends anyway."""
    if not isinstance(documents, Tokens):
        return grouped(_passages(documents), token_count, size)
    total = len(documents.starts)
    if total < 1.25 * size:
        return iter([documents] if total else [])
    places, shares = documents.edges[_passage_edges(documents)], ceil(total / size - 0.2)
    cuts = union(places[places.searchsorted(np.arange(shares + 1) * total // shares)])
    return starmap(documents.between, pairwise(cuts.tolist()))


def _passages(documents: Iterable[Document]) -> Iterator[Document]:
    for document in documents:
        if len(document.sentences) >= 8:
            yield from (replace(document, sentences=passage) for passage in passages(document.sentences))
        elif document.sentences:
            yield document


def token_count(document: Document) -> int:
    return sum([len(sentence.tokens) for sentence in document.sentences])
