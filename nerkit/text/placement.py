"""Entities given by code points, placed on a text's tokens. They keep their exact offsets."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, pairwise

from nerkit.documents import Document, Entity, Sentence, Span, layers, outside_in
from nerkit.errors import Problem


def annotate(
    document: Document, entities: Sequence[Entity], shared_with: Sequence[Entity] = (), line: int = 0
) -> tuple[Document, list[Problem]]:
    """Put entities on the tokens of a document that has its text, as `Tokenizer.split` gives it.

    A token that an entity starts or ends in is cut there, and the piece outside entities is marked
    unknown. Sentences that an entity runs across are joined. The same is done for `shared_with`, so gold
    and predicted entities get the same tokens from two calls with the lists swapped.
    """
    everything = [*entities, *shared_with]
    row = _Tokens(document, everything)
    spans: dict[tuple[int, int, str], Span] = {}
    problems = []
    for entity in entities:
        span = row.span(entity)
        if span.start >= span.end:
            kind, fault = "empty span", "holds no text, and is left out"
        elif spans.setdefault(span[:3], span) is not span:
            kind, fault = "repeated span", "is given twice, and counts once"
        elif cut := row.severed.get(entity.start) or row.severed.get(entity.end):
            kind, fault = (
                "span off token edges",
                f"cuts the token {row.quote(*cut)}, whose rest is marked unknown",
            )
        elif entity[:2] != (row.starts[span.start], row.ends[span.end - 1]):
            kind, fault = "span with outer spaces", "is trimmed"
        else:
            continue
        shown = f"{entity.label} {row.quote(*entity[:2])} at {entity.start}:{entity.end}"
        problems.append(Problem(kind, f"{shown} {fault}", document.source, line))

    unknown = {
        row.at(sentence.offsets[token]) for sentence in document.sentences for token in sentence.unknown
    }
    if row.severed:
        held = _depths(spans.values(), len(row.tokens), skip=0)
        unknown.update(token for token in row.pieces(entities) if not held[token])
    breaks = [row.at(sentence.offsets[0]) for sentence in document.sentences]
    if len(breaks) > 1:
        bridged = _depths(map(row.span, everything), len(row.tokens), skip=1)
        breaks = [token for token in breaks if not bridged[token]]
    return replace(document, sentences=row.sentences(breaks, spans.values(), unknown, line)), problems


def crossing_problems(sentence: Sentence, source: str) -> list[Problem]:
    problems = []
    for start, end, label, _, _ in layers(sentence.spans)[1]:
        message = f"{label} {' '.join(sentence.tokens[start:end])!r} overlaps an entity that does not hold it"
        advice = "it is scored and kept in JSONL, but tags cannot express it and training leaves it out"
        problems.append(Problem("crossing spans", f"{message}; {advice}", source, sentence.line(start)))
    return problems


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
            self.starts = sorted([*self.starts, *self.severed])
            self.ends = sorted([*self.ends, *self.severed])
            self.tokens = [self.text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]

    def at(self, offset: int) -> int:
        """The first token that starts at or after an offset."""
        return bisect_left(self.starts, offset)

    def span(self, entity: Entity) -> Span:
        start, end = self.at(entity.start), bisect_right(self.ends, entity.end)
        if start < end:  # where spaces are tokens, one at either end is left out like any other
            start, end = start + (self.tokens[start] == " "), end - (self.tokens[end - 1] == " ")
        return Span(start, end, entity.label, entity.score, entity.id)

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
            unknowns = [token - first for token in range(first, stop) if token in unknown] if unknown else []
            sentences.append(Sentence(self.tokens[first:stop], [], offsets, lines, unknowns or ()))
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
