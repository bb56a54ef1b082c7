"""Pair the predicted entities of a sentence with its gold ones, and name what went wrong."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nerkit.documents import Span
from nerkit.evaluation.scores import identity

# The kinds of mistake and their names in a report, the nearest miss first.
MISTAKES = {
    "label": "wrong label",
    "boundary": "wrong boundary",
    "label_and_boundary": "wrong label and boundary",
    "missed": "missed",
    "spurious": "spurious",
}
_NEAREST_FIRST = list(MISTAKES)


class Match(NamedTuple):
    """A gold entity and the prediction that stands for it. `kind` is "correct" or one of `MISTAKES`."""

    kind: str
    gold: Span | None
    predicted: Span | None

    @property
    def spans(self) -> list[Span]:
        return [span for span in (self.gold, self.predicted) if span]

    @property
    def start(self) -> int:
        return min(span.start for span in self.spans)

    @property
    def end(self) -> int:
        return max(span.end for span in self.spans)


def match(gold: Sequence[Span], predicted: Sequence[Span]) -> list[Match]:
    """Put each gold and each predicted entity in exactly one match, from left to right.

    Equal entities pair first, then overlapping ones, nearest misses first. So a name that is predicted
    in two parts is one wrong boundary and one spurious entity.
    """
    wanted = {identity(span): span for span in gold}
    found = {identity(span): span for span in predicted}
    matches = [Match("correct", wanted.pop(key), found.pop(key)) for key in list(wanted) if key in found]
    if not wanted and not found:
        return matches
    for truth, guess in sorted(_overlapping(list(wanted.values()), list(found.values())), key=_distance):
        if identity(truth) in wanted and identity(guess) in found:
            del wanted[identity(truth)], found[identity(guess)]
            matches.append(Match(_kind(truth, guess), truth, guess))
    matches += [Match("missed", span, None) for span in wanted.values()]
    matches += [Match("spurious", None, span) for span in found.values()]
    return sorted(matches, key=lambda match: (match.start, -match.end))


def _overlapping(gold: Sequence[Span], predicted: Sequence[Span]) -> Iterator[tuple[Span, Span]]:
    """Found through the tokens, as a sentence may be a whole page with thousands of entities."""
    covering = defaultdict(list)
    for truth in gold:
        for token in range(truth.start, truth.end):
            covering[token].append(truth)
    for guess in predicted:
        for truth in {truth for token in range(guess.start, guess.end) for truth in covering[token]}:
            yield truth, guess


def _kind(truth: Span, guess: Span) -> str:
    if (truth.start, truth.end) == (guess.start, guess.end):
        return "label"
    return "boundary" if truth.label == guess.label else "label_and_boundary"


def _distance(pair: tuple[Span, Span]) -> tuple[object, ...]:
    truth, guess = pair
    shared = min(truth.end, guess.end) - max(truth.start, guess.start)
    covered = max(truth.end, guess.end) - min(truth.start, guess.start)
    return _NEAREST_FIRST.index(_kind(truth, guess)), -shared / covered, identity(truth), identity(guess)
