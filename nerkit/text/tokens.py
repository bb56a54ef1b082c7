"""Tokenised texts as arrays. They read as documents too, which are made only for a caller who asks."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from nerkit.arrays import Array, owners, starts_of, union
from nerkit.documents import Document, Sentence, sentences_of
from nerkit.text.offsets import with_text
from nerkit.text.words import codes_of, strings


@dataclass(frozen=True, eq=False)
class Tokens(Sequence[Document]):
    texts: Sequence[str]
    joined: str  # the texts in one, with any escaped white space as white space
    origins: Array  # where each text begins in `joined`
    starts: Array  # of the tokens, in `joined`
    ends: Array
    edges: Array  # each sentence's first token, and at the end the number of tokens
    firsts: Array  # each text's first sentence, and at the end the number of sentences

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Tokens":
        """Documents as arrays, with their tokens joined into texts."""
        placed = [with_text(replace(document, text=None)) for document in documents]
        texts, sentences = [document.text or "" for document in placed], list(sentences_of(placed))
        origins = starts_of(np.array([len(text) + 1 for text in texts]))
        edges = np.cumsum([0, *(len(sentence.tokens) for sentence in sentences)])
        firsts = np.cumsum([0, *(len(document.sentences) for document in placed)])
        starts = np.array([offset for sentence in sentences for offset in sentence.offsets], int)
        starts += origins.repeat(np.diff(edges[firsts]))
        ends = starts + np.array([len(token) for sentence in sentences for token in sentence.tokens], int)
        return cls(texts, "\n".join(texts), origins, starts, ends, edges, firsts)

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, number: Any) -> Any:
        return self.documents[number]

    def __iter__(self) -> Iterator[Document]:
        return iter(self.documents)

    @property
    def lengths(self) -> Array:
        """Of the sentences."""
        return self.edges[1:] - self.edges[:-1]

    @property
    def bounds(self) -> Array:
        """Each text's first token, and at the end the number of tokens."""
        return self.edges[self.firsts]

    @cached_property
    def documents(self) -> list[Document]:
        tokens = strings(self.joined, self.starts, self.ends)
        offsets = array("q", (self.starts - self.origins.repeat(np.diff(self.bounds))).tobytes())
        sentences = [Sentence(tokens[a:b], [], offsets[a:b]) for a, b in pairwise(self.edges.tolist())]
        owned = zip(self.texts, pairwise(self.firsts.tolist()), strict=True)
        return [Document(sentences[a:b], text) for text, (a, b) in owned]

    def between(self, start: int, stop: int) -> "Tokens":
        """The tokens `start:stop`, with the texts that they lie in."""
        bounds = self.bounds
        first, last = int(bounds.searchsorted(start, "right")) - 1, int(bounds.searchsorted(stop))
        edges = union(self.edges.clip(start, stop)) - start
        firsts = edges.searchsorted(bounds[first : last + 1].clip(start, stop) - start)
        tokens = self.starts[start:stop], self.ends[start:stop]
        return Tokens(self.texts[first:last], self.joined, self.origins[first:last], *tokens, edges, firsts)

    def only(self, places: Array) -> "Tokens":
        """These tokens, in order. A sentence ends wherever others are left out."""
        gaps = (places[1:] - places[:-1] > 1).nonzero()[0] + 1
        edges = union(places.searchsorted(self.edges), gaps)
        firsts = edges.searchsorted(places.searchsorted(self.bounds))
        return replace(self, starts=self.starts[places], ends=self.ends[places], edges=edges, firsts=firsts)

    def cut(self, places: Array) -> "Tokens":
        """With tokens cut in two at these places in `joined`."""
        starts, ends = union(self.starts, places), union(self.ends, places)
        edges = np.append(starts.searchsorted(self.starts[self.edges[:-1]]), len(starts))
        return replace(self, starts=starts, ends=ends, edges=edges)

    def with_spaces(self) -> "Tokens":
        """With a token for the white space between two tokens of a sentence, as one plain space."""
        sentence = owners(self.lengths)
        gaps = self.ends[:-1][(self.ends[:-1] < self.starts[1:]) & (sentence[:-1] == sentence[1:])]
        codes = codes_of(self.joined).copy()
        codes[gaps] = ord(" ")
        joined = str(codes.data, "utf-32-le", "surrogatepass")
        return replace(self.cut(gaps), joined=joined, ends=union(self.ends, gaps + 1))
