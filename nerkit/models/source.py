"""What a model must offer to be tagged with: emissions, and the CRF that they are for."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from nerkit.crf.decoder import CRF, Emissions, decoded
from nerkit.crf.found import NOTHING, Found
from nerkit.documents import Document, Span, sentences_of
from nerkit.text.batch import CHUNK_TOKENS, chunks
from nerkit.text.tokenizer import Tokenizer

_CHUNK_SCORES = 4_000_000  # so that a chunk takes the same memory with any number of labels


class Source(Protocol):
    """A source of emissions. It can be pickled, and shared by threads."""

    crf: CRF
    tokenizer: Tokenizer
    extra_columns: tuple[int | str, ...]  # the file columns that it reads besides the token
    history: tuple[dict[str, Any], ...]  # of its training, by epoch

    def emissions(self, documents: Sequence[Document]) -> Emissions: ...

    def coverage(self, words: Sequence[str]) -> tuple[list[bool], list[bool]] | None:
        """Whether each word was in the training data and in the vectors, if the model can tell."""


def find_spans(
    source: Source, documents: Sequence[Document], scores: bool = False, given: Sequence[list[Span]] = ()
) -> list[list[Span]]:
    """The spans of each sentence. `given` holds, for each, spans that the result must have."""
    lengths = np.array([len(sentence.tokens) for sentence in sentences_of(documents)], int)
    return found_in(source, documents, scores, Found.of(given, lengths)).by_sentence(lengths)


def found_in(source: Source, documents: Sequence[Document], scores: bool, given: Found = NOTHING) -> Found:
    """What `find_spans` gives, as arrays. `documents` may be `Tokens`."""
    found, start = [], 0
    size = min(_CHUNK_SCORES // source.crf.transitions[..., 0].size, CHUNK_TOKENS)
    for emissions in map(source.emissions, chunks(documents, size)):
        stop = start + int(emissions.lengths.sum())
        own = given.between(start, stop) if len(given) else given
        found.append(decoded(source.crf, emissions, scores, own).shifted(start))
        start = stop
    return Found.joined(found)
