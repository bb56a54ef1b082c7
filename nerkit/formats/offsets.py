"""Between a text's code points and its tokens. Entities keep their exact offsets either way."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, pairwise

from nerkit.documents import Document, Entity, Sentence, Span, outside_in
from nerkit.errors import Problem

OFF_EDGES = "span off token edges"

# Han, kana, their punctuation and full-width forms: scripts that put no spaces between words.
_UNSPACED = re.compile("[\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U000323af]")


def annotate(
    document: Document, entities: Sequence[Entity], shared_with: Sequence[Entity] = (), line: int = 0
) -> tuple[Document, list[Problem]]:
    """Put entities on the tokens of a document that has its text, as `Tokenizer.split` gives it.

    A token that an entity starts or ends in is cut there, and the piece outside entities is marked
    unknown. Sentences that an entity runs across are joined. The same is done for `shared_with`, so gold
    and predicted entities get the same tokens from two calls with the lists swapped.
    """
    everything = [*entities, *shared_with]
    grid = _Tokens(document, everything)
    spans: dict[tuple[int, int, str], Span] = {}
    problems = []
    for entity in entities:
        span = grid.span(entity)
        if span.start >= span.end:
            kind, fault = "empty span", "holds no text, and is left out"
        elif spans.setdefault(span[:3], span) is not span:
            kind, fault = "repeated span", "is given twice, and counts once"
        elif cut := grid.severed.get(entity.start) or grid.severed.get(entity.end):
            kind, fault = OFF_EDGES, f"cuts the token {grid.quote(*cut)}, whose rest is marked unknown"
        elif entity[:2] != (grid.starts[span.start], grid.ends[span.end - 1]):
            kind, fault = "span with outer spaces", "is trimmed"
        else:
            continue
        shown = f"{entity.label} {grid.quote(*entity[:2])} at {entity.start}:{entity.end}"
        problems.append(Problem(kind, f"{shown} {fault}", document.source, line))

    unknown = {
        grid.at(sentence.offsets[token]) for sentence in document.sentences for token in sentence.unknown
    }
    if grid.severed:
        held = _depths(spans.values(), len(grid.tokens), 0)
        unknown.update(token for token in grid.pieces(entities) if not held[token])
    breaks = [grid.at(sentence.offsets[0]) for sentence in document.sentences]
    if len(breaks) > 1:
        bridged = _depths(map(grid.span, everything), len(grid.tokens), 1)
        breaks = [token for token in breaks if not bridged[token]]
    return replace(document, sentences=grid.sentences(breaks, spans.values(), unknown, line)), problems


class _Tokens:
    """A document's tokens in one row, cut so that these entities start and end on their edges."""

    def __init__(self, document: Document, entities: Iterable[Entity]) -> None:
        assert document.text is not None
        self.text = document.text
        self.tokens = list(chain.from_iterable(sentence.tokens for sentence in document.sentences))
        self.starts = list(chain.from_iterable(sentence.offsets for sentence in document.sentences))
        self.ends = [start + len(token) for start, token in zip(self.starts, self.tokens, strict=True)]
        # For each edge that fell inside a token, where that token was.
        self.severed = {
            edge: (self.starts[token], self.ends[token])
            for edge in chain.from_iterable(entity[:2] for entity in entities if entity.start < entity.end)
            if (token := self.at(edge) - 1) >= 0 and edge < self.ends[token]
        }
        if self.severed:
            self.starts, self.ends = (
                sorted([*self.starts, *self.severed]),
                sorted([*self.ends, *self.severed]),
            )
            self.tokens = [self.text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]

    def at(self, offset: int) -> int:
        """The first token that starts at or after an offset."""
        return bisect_left(self.starts, offset)

    def span(self, entity: Entity) -> Span:
        return Span(
            self.at(entity.start), bisect_right(self.ends, entity.end), entity.label, entity.score, entity.id
        )

    def quote(self, start: int, end: int) -> str:
        return repr(self.text[start : min(end, start + 60)])

    def pieces(self, entities: Iterable[Entity]) -> Iterator[int]:
        """The pieces of the tokens that these entities cut."""
        edges = chain.from_iterable(entity[:2] for entity in entities)
        for start, end in {self.severed[edge] for edge in edges if edge in self.severed}:
            yield from range(self.at(start), self.at(end))

    def sentences(
        self, breaks: list[int], spans: Iterable[Span], unknown: set[int], line: int
    ) -> list[Sentence]:
        sentences = []
        for first, stop in pairwise([*breaks, len(self.tokens)]):
            offsets, lines = array("q", self.starts[first:stop]), array("i", [line]) * (stop - first)
            sentences.append(Sentence(self.tokens[first:stop], [], offsets, lines))
            if unknown:
                sentences[-1].unknown = [
                    token - first for token in range(first, stop) if token in unknown
                ] or ()
        for start, end, label, score, identifier in outside_in(spans):
            number = bisect_right(breaks, start) - 1
            first = breaks[number]
            sentences[number].spans.append(Span(start - first, end - first, label, score, identifier))
        return sentences


def _depths(spans: Iterable[Span], length: int, skip: int) -> list[int]:
    """For each token, how many spans hold it, not counting the first `skip` tokens of each."""
    steps = [0] * (length + 1)
    for span in spans:
        if span.start + skip < span.end:
            steps[span.start + skip] += 1
            steps[span.end] -= 1
    return list(accumulate(steps))


def with_text(document: Document) -> Document:
    """The document itself if it has a text. Otherwise its tokens are joined, a sentence to a line."""
    if document.text is not None:
        return document
    lines, sentences, origin = [], [], 0
    for sentence in document.sentences:
        pieces = _spaced(sentence.tokens)
        offsets = list(accumulate(map(len, pieces[:-1]), initial=origin))
        lines.append("".join(pieces))
        sentences.append(replace(sentence, offsets=offsets))
        origin += len(lines[-1]) + 1
    return replace(document, sentences=sentences, text="\n".join(lines))


def joined(tokens: Sequence[str]) -> str:
    """Tokens as a text, with spaces where their script has them."""
    return "".join(_spaced(list(tokens)))


def _spaced(tokens: list[str]) -> list[str]:
    """Each token with the space that follows it, if one does."""
    characters = "".join(tokens)
    if not _UNSPACED.search(characters):
        return [token + " " for token in tokens[:-1]] + tokens[-1:]
    if len(characters) == len(tokens):
        return tokens
    tight = (_UNSPACED.match(left[-1]) or _UNSPACED.match(right) for left, right in pairwise(tokens))
    return [token if close else token + " " for token, close in zip(tokens, tight, strict=False)] + tokens[
        -1:
    ]
