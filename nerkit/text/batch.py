"""Documents flattened into the arrays that the network and the CRF work on."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import TypeVar

import numpy as np

from nerkit.arrays import Array
from nerkit.documents import Document, Sentence

Item = TypeVar("Item")

CHUNK_TOKENS = 24_000  # worked on at once, so that memory stays flat however much there is
MEMORY_TOKENS = 1500  # a longer document is remembered as several passages


@dataclass(frozen=True)
class Batch:
    words: list[str]  # the distinct tokens
    tokens: Array  # each token as its place in `words`
    lengths: Array  # of the sentences
    passages: Array  # for each sentence, the number of the passage that it shares a memory with
    columns: list[list[str]]  # extra inputs, each with a value per token

    @classmethod
    def of(cls, documents: Iterable[Document]) -> "Batch":
        groups = [passage for document in documents for passage in passages(document.sentences)]
        sentences = list(chain.from_iterable(groups))
        tokens = list(chain.from_iterable(sentence.tokens for sentence in sentences))
        number_of: dict[str, int] = defaultdict(count().__next__)
        numbers = np.fromiter(map(number_of.__getitem__, tokens), np.intp, len(tokens))
        columns = zip(*(sentence.columns for sentence in sentences), strict=False)
        return cls(
            list(number_of),
            numbers,
            np.array([len(sentence.tokens) for sentence in sentences], int),
            np.arange(len(groups)).repeat([len(group) for group in groups]),
            [list(chain.from_iterable(column)) for column in columns],
        )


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


def chunks(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """The same sentences in the same order. Long documents are cut where their memory ends anyway."""
    return grouped(_passages(documents), _tokens, CHUNK_TOKENS)


def _passages(documents: Iterable[Document]) -> Iterator[Document]:
    for document in documents:
        if len(document.sentences) >= 8:
            yield from (replace(document, sentences=passage) for passage in passages(document.sentences))
        elif document.sentences:
            yield document


def _tokens(document: Document) -> int:
    return sum([len(sentence.tokens) for sentence in document.sentences])
