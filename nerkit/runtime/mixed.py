"""Texts in several scripts: each stretch is split and tagged by its own model, and the results are merged."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from nerkit.arrays import Array, ranges, union
from nerkit.crf.found import Found
from nerkit.models.catalogue import Bundled
from nerkit.models.choice import Stretch
from nerkit.models.source import Source, found_in
from nerkit.text.tokens import Tokens


class Mixed:
    def __init__(self, host: Source, stretches: Sequence[Stretch], load: Callable[[Bundled], Source]) -> None:
        models = list(dict.fromkeys(stretch.model for stretch in stretches))
        self._sources = [host, *(model and load(model) for model in models)]
        self._starts, self._ends = np.array([stretch[:2] for stretch in stretches]).T
        self._readers = np.array([1 + models.index(stretch.model) for stretch in stretches])

    def split(self, tokens: Tokens) -> Tokens:
        """The host's tokens, with each guest's own in its stretches. The sentences stay as they are."""
        edges = union(self._starts, self._ends)
        holders = tokens.starts.searchsorted(edges) - 1
        tokens = tokens.cut(edges[(holders >= 0) & (edges < tokens.ends[holders])])
        is_kept = np.array([source in (self._sources[0], None) for source in self._sources])
        kept = is_kept[self._reader_at(tokens.starts)]
        starts, ends = [tokens.starts[kept]], [tokens.ends[kept]]
        for source, own in self._shares(self._readers):
            places = zip(self._starts[own].tolist(), self._ends[own].tolist(), strict=True)
            words = replace(source.tokenizer, spaces=False)
            split = words.tokens([tokens.joined[start:end] for start, end in places])
            shifts = (self._starts[own] - split.origins).repeat(np.diff(split.bounds))
            starts.append(split.starts + shifts)
            ends.append(split.ends + shifts)
        merged = union(*starts)
        edges = union(merged.searchsorted(tokens.starts[tokens.edges[:-1]]), np.array([len(merged)]))
        firsts = edges.searchsorted(merged.searchsorted(np.append(tokens.origins, len(tokens.joined))))
        return replace(tokens, starts=merged, ends=union(*ends), edges=edges, firsts=firsts)

    def found(self, tokens: Tokens, scores: bool, given: Found) -> Found:
        """A given span is read whole, by the model of its first token."""
        readers, sizes = self._reader_at(tokens.starts), given.ends - given.starts
        readers[ranges(given.starts, sizes)] = readers[given.starts].repeat(sizes)
        is_read = np.array([source is not None for source in self._sources])[readers]
        unread = given[~is_read[given.starts]]
        found = [replace(unread, scores=np.ones(len(unread)) if scores else None)]
        for source, own in self._shares(readers):
            places = own.nonzero()[0]
            required = _moved(given[own[given.starts]], own.cumsum() - 1)
            share = tokens.only(places)
            documents = list(share) if source.tokenizer.spaces else share  # which may lack their spaces
            found.append(_moved(found_in(source, documents, scores, required), places))
        return Found.joined(found)

    def _reader_at(self, places: Array) -> Array:
        """Numbers in `_sources`."""
        stretches = self._starts.searchsorted(places, "right") - 1
        return np.where((stretches >= 0) & (places < self._ends[stretches]), self._readers[stretches], 0)

    def _shares(self, readers: Array) -> Iterator[tuple[Source, Array]]:
        for number, source in enumerate(self._sources):
            if source and (own := readers == number).any():
                yield source, own


def _moved(found: Found, places: Array) -> Found:
    return replace(found, starts=places[found.starts], ends=places[found.ends - 1] + 1)
