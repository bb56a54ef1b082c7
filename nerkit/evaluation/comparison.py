"""Gold and predictions side by side, a sentence at a time. Every figure is counted from these."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from nerkit.documents import Document, Sentence, Span
from nerkit.evaluation.mistakes import Match, match
from nerkit.evaluation.scores import Counts, judgeable

CONTEXT = 8  # tokens shown on each side of a mistake


class Quoted(NamedTuple):
    text: str
    label: str


@dataclass(slots=True)
class Compared:
    """A gold sentence, and how its entities and the predicted ones pair up."""

    document: Document
    sentence: Sentence
    matches: list[Match]
    unjudged: int  # predictions of which partial gold says nothing

    @property
    def gold(self) -> list[Span]:
        return [match.gold for match in self.matches if match.gold]

    @property
    def predicted(self) -> list[Span]:
        return [match.predicted for match in self.matches if match.predicted]

    @property
    def mistakes(self) -> list[Match]:
        return [match for match in self.matches if match.kind != "correct"]

    @property
    def counts(self) -> Counts:
        return Counts(len(self.gold), len(self.predicted), len(self.matches) - len(self.mistakes))

    def characters(self, start: int, end: int) -> tuple[int, int]:
        """Where the tokens `start:end` lie in the document's text."""
        sentence = self.sentence
        return sentence.offsets[start], sentence.offsets[end - 1] + len(sentence.tokens[end - 1])

    def text(self, start: int, end: int) -> str:
        return (self.document.text or "")[slice(*self.characters(start, end))]


class Mistake(NamedTuple):
    """A match that is not correct, and its place in the gold file."""

    compared: Compared
    match: Match

    @property
    def source(self) -> str:
        return self.compared.document.source

    @property
    def line(self) -> int:
        return self.compared.sentence.line(self.match.start)

    @property
    def score(self) -> float | None:
        return self.match.predicted.score if self.match.predicted else None

    @property
    def sides(self) -> tuple[Quoted | None, Quoted | None]:
        """What gold has there, and what was predicted."""
        truth, guess = (
            span and Quoted(self.compared.text(span.start, span.end), span.label) for span in self.match[1:]
        )
        return truth, guess

    @property
    def context(self) -> tuple[str, str, str]:
        """The text before the mistake, of it, and after it. `…` marks where the sentence goes on."""
        compared, length = self.compared, len(self.compared.sentence.tokens)
        first, stop = max(0, self.match.start - CONTEXT), min(length, self.match.end + CONTEXT)
        left, right = compared.characters(first, stop)
        start, end = compared.characters(self.match.start, self.match.end)
        text = compared.document.text or ""
        return "…" * (first > 0) + text[left:start], text[start:end], text[end:right] + "…" * (stop < length)


def compare(
    gold: Iterable[Document], predicted: Iterable[list[Span]], labels: Collection[str] = ()
) -> Iterator[Compared]:
    """`predicted` has each sentence's spans. With `labels`, other entities count on neither side."""

    def chosen(spans: list[Span]) -> list[Span]:
        return [span for span in spans if span.label in labels] if labels else spans

    guesses = iter(predicted)
    for document in gold:
        for sentence in document.sentences:
            found = chosen(next(guesses))
            judged = judgeable(found, sentence, document.annotates)
            matches = match(chosen(sentence.spans), judged)
            yield Compared(document, sentence, matches, len(found) - len(judged))


def total(sentences: Iterable[Compared]) -> Counts:
    return Counts.sum(compared.counts for compared in sentences)
