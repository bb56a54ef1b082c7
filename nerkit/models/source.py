"""What a model must offer to be tagged with: emissions, and the CRF that they are for."""

from collections.abc import Sequence
from typing import Any, Protocol

from nerkit.crf.decoder import CRF, Emissions, decode
from nerkit.documents import Document, Span
from nerkit.text.batch import chunks
from nerkit.text.tokenizer import Tokenizer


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
    found: list[list[Span]] = []
    for emissions in map(source.emissions, chunks(documents)):
        found += decode(
            source.crf, emissions, scores, given[len(found) : len(found) + len(emissions.lengths)]
        )
    return found
