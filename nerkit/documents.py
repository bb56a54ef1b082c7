"""The data that every part of nerkit shares: documents of sentences, with entities as spans."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from nerkit.errors import Problem

# "entities" are scored by F1. With "tokens", as in POS tagging, each token is a span, scored by accuracy.
Task = Literal["entities", "tokens"]


class Span(NamedTuple):
    """An entity as the tokens `start:end` of its sentence. `id` comes from a rule."""

    start: int
    end: int
    label: str
    score: float | None = None
    id: str | None = None


class Entity(NamedTuple):
    """An entity as the code points `start:end` of its document's text."""

    start: int
    end: int
    label: str
    text: str
    score: float | None = None
    id: str | None = None

    def as_dict(self) -> dict[str, int | float | str]:
        """The object that JSONL output has for it, ready for `json.dumps`."""
        fields = self._replace(score=self.score and round(self.score, 4))._asdict()
        return {name: value for name, value in fields.items() if value is not None}


@dataclass(slots=True)
class Sentence:
    tokens: list[str]
    spans: list[Span] = field(default_factory=list)  # in `outside_in` order; they may nest
    offsets: Sequence[int] = ()  # where each token starts in the document's text, if it has one
    lines: Sequence[int] = ()  # each token's line in the file, if it came from one
    unknown: Sequence[int] = ()  # the tokens whose tag is not known
    columns: Sequence[Sequence[str]] = ()  # extra inputs, such as POS tags: a value per token in each

    def line(self, token: int = 0) -> int:
        return self.lines[token] if self.lines else 0

    def leaves_room_for(self, spans: Iterable[Span]) -> list[Span]:
        """Those of `spans` that overlap none of the sentence's own."""
        taken = {token for span in self.spans for token in range(span.start, span.end)}
        return [span for span in spans if taken.isdisjoint(range(span.start, span.end))]

    def with_spans(self, spans: list[Span]) -> "Sentence":
        return Sentence(self.tokens, spans, self.offsets, self.lines, (), self.columns)


@dataclass(slots=True)
class Document:
    sentences: list[Sentence]
    text: str | None = None  # None for files that hold only tokens
    source: str = ""
    annotates: frozenset[str] | None = None  # if set, `O` means only "none of these labels"

    def entities(self) -> list[Entity]:
        """The spans of a document that has its text, as offsets into it."""
        assert self.text is not None
        found = []
        for sentence in self.sentences:
            for first, stop, label, score, identifier in sentence.spans:
                start = sentence.offsets[first]
                end = sentence.offsets[stop - 1] + len(sentence.tokens[stop - 1])
                found.append(Entity(start, end, label, self.text[start:end], score, identifier))
        return found


@dataclass(slots=True)
class Corpus:
    """A labelled file, and what was learnt by reading it."""

    documents: list[Document]
    source: str = ""
    task: Task = "entities"
    scheme: str = ""  # empty for formats that hold spans
    layout: str = ""  # how the file was read, in words
    problems: list[Problem] = field(default_factory=list)
    marked: bool = False  # the file has document markers


def sentences_of(documents: Iterable[Document]) -> Iterator[Sentence]:
    for document in documents:
        yield from document.sentences


def outside_in(spans: Iterable[Span]) -> list[Span]:
    """Spans from left to right, each before those that it holds."""
    return sorted(spans, key=lambda span: (span.start, -span.end))


def layers(spans: Sequence[Span]) -> tuple[list[list[Span]], list[Span]]:
    """Group `outside_in` spans by depth, outermost first. Those that cross an earlier span come apart."""
    nested: list[list[Span]] = []
    crossing = []
    holders: list[Span] = []
    for span in spans:
        while holders and holders[-1].end <= span.start:
            holders.pop()
        if holders and holders[-1].end < span.end:
            crossing.append(span)
            continue
        if len(holders) == len(nested):
            nested.append([])
        nested[len(holders)].append(span)
        holders.append(span)
    return nested, crossing
