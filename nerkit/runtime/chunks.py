"""Work in pieces of bounded size, so that memory stays flat however much there is."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from nerkit.documents import Document
from nerkit.features.batch import passages

Item = TypeVar("Item")

CHUNK_TOKENS = 24_000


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
        if len(document.sentences) < 8:
            yield document
        else:
            yield from (replace(document, sentences=passage) for passage in passages(document.sentences))


def _tokens(document: Document) -> int:
    return sum([len(sentence.tokens) for sentence in document.sentences])
