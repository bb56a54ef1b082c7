"""How likely each tag is at each token, over all paths: what the model doubts, as well as what it finds."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from nerkit.arrays import Array, starts_of
from nerkit.crf.lattice import Lattice
from nerkit.crf.tagset import TagSet
from nerkit.documents import Document
from nerkit.models.source import Source
from nerkit.runtime.tagger import Tagger
from nerkit.text.batch import chunks


class Marginals(NamedTuple):
    document: Document
    tagset: TagSet
    chances: Array  # [the document's tokens, tags], in the outermost layer


def marginals(tagger: Tagger, contents: Sequence[str | Document]) -> list[Marginals]:
    """For each text or document, by its model alone: rules play no part."""
    sources = tagger.sources_for(contents)
    by_kind = sorted(range(len(contents)), key=lambda number: id(sources[number]))
    found: dict[int, Marginals] = {}
    for _, group in groupby(by_kind, lambda number: id(sources[number])):
        numbers = list(group)
        found.update(zip(numbers, _of(sources[numbers[0]], [contents[n] for n in numbers]), strict=True))
    return [found[number] for number in range(len(contents))]


def _of(source: Source, contents: Sequence[str | Document]) -> Iterator[Marginals]:
    split = iter(source.tokenizer.split([one for one in contents if isinstance(one, str)]))
    documents = [next(split) if isinstance(one, str) else one for one in contents]
    tagset, start = source.crf.tagset, 0
    parts = (tag_chances(source, chunk) for chunk in chunks(documents))
    chances = np.concatenate([np.empty((0, len(tagset))), *parts], dtype=np.float32)
    for document in documents:
        end = start + sum(len(sentence.tokens) for sentence in document.sentences)
        yield Marginals(document, tagset, chances[start:end])
        start = end


def tag_chances(source: Source, documents: Sequence[Document]) -> Array:
    """[tokens, tags]. A token that is read by character has the chances of its first."""
    crf, emissions = source.crf, source.emissions(documents)
    lengths, sizes = emissions.lengths, emissions.sizes
    positions = lengths if sizes is None else np.add.reduceat(sizes, starts_of(lengths))
    scores = emissions.scores[:, : len(crf.tagset)]
    chances = Lattice(scores, crf.chains[0], positions).marginals
    return chances if sizes is None else chances[starts_of(sizes)]
