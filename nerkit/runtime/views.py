"""From the arrays of some tagged texts to the objects that a caller may want in their place."""

from collections.abc import Callable
from functools import cached_property, partial
from itertools import pairwise
from typing import TypeVar

from nerkit.crf.found import Found
from nerkit.documents import Document, Entity, Sentence, sentences_of
from nerkit.formats.places import entity_columns
from nerkit.text.tokens import Tokens

Result = TypeVar("Result")
# A result for each text. A view may run in a worker process, so it and its results must bear pickling.
View = Callable[[Tokens, Found], list[Result]]


def as_entities(tokens: Tokens, found: Found) -> list[list[Entity]]:
    columns, edges = entity_columns(tokens, found)
    entities = list(map(Entity, *columns))
    return [entities[start:end] for start, end in pairwise(edges)]


def as_sentences(tokens: Tokens, found: Found) -> list[Callable[[], list[Sentence]]]:
    """They are made when they are called for, since arrays leave a worker far faster than objects do."""
    batch = _Batch(tokens, found)
    return [partial(_Batch.sentences, batch, number) for number in range(len(tokens))]


class _Batch:
    def __init__(self, tokens: Tokens, found: Found) -> None:
        self._tokens, self._found = tokens, found

    def sentences(self, number: int) -> list[Sentence]:
        return self._documents[number].sentences

    @cached_property
    def _documents(self) -> list[Document]:
        spans = self._found.by_sentence(self._tokens.lengths)
        for sentence, own in zip(sentences_of(self._tokens), spans, strict=True):
            sentence.spans = own
        return self._tokens.documents
