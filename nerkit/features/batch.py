"""Documents flattened into the arrays that the network and the CRF work on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from nerkit.arrays import Array
from nerkit.documents import Document, Sentence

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
