"""Everything that can be said about one system's predictions for one gold file."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from statistics import fmean
from typing import Any, Literal, NamedTuple

from nerkit.documents import Task
from nerkit.errors import Problem
from nerkit.evaluation import breakdowns, reliability, resampling
from nerkit.evaluation.comparison import Compared, Mistake
from nerkit.evaluation.mistakes import MISTAKES, Match
from nerkit.evaluation.scores import Counts

CONFIDENT = 0.8  # the score from which a prediction casts doubt on gold
# A model can cast that doubt only if it has this F1, and this share of those predictions is correct.
GOOD_F1, GOOD_PRECISION = 0.7, 0.85
ENOUGH_DOCUMENTS = 30  # with fewer, sentences are resampled
SIGNIFICANT = 0.05


class Averages(NamedTuple):
    precision: float
    recall: float
    f1: float


class Difference(NamedTuple):
    """How far a system is ahead of its rival."""

    rival: "Evaluation"
    lead: float
    interval: resampling.Interval | None
    p_value: float


@dataclass(repr=False)
class Evaluation:
    """Scores run from 0 to 1. Each part is worked out when it is first asked for."""

    source: str  # the gold file
    system: str  # the model or the prediction file
    sentences: list[Compared]
    task: Task = "entities"
    scheme: str = ""  # gold's
    rule: Literal["conlleval", "strict"] = "conlleval"
    illegal_transitions: int = 0
    word_groups: dict[str, Counts] = field(default_factory=dict)
    history: Sequence[Mapping[str, float]] = ()  # the model's training, by epoch
    rival: "Evaluation | None" = None
    problems: list[Problem] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Evaluation of {self.system} on {self.source}: {self.measure} {self.score:.4f}>"

    @cached_property
    def matches(self) -> list[Match]:
        return [match for compared in self.sentences for match in compared.matches]

    @cached_property
    def labels(self) -> dict[str, Counts]:
        return breakdowns.by_label(self.matches)

    @cached_property
    def total(self) -> Counts:
        return Counts.sum(self.labels.values())

    @property
    def precision(self) -> float:
        return self.total.precision

    @property
    def recall(self) -> float:
        return self.total.recall

    @property
    def f1(self) -> float:
        return self.total.f1

    @property
    def measure(self) -> str:
        """The name of `score`, the one figure that sums up the task."""
        return "accuracy" if self.task == "tokens" else "F1"

    @property
    def score(self) -> float:
        return self.recall if self.task == "tokens" else self.f1

    @property
    def macro(self) -> Averages:
        rows = [(each.precision, each.recall, each.f1) for each in self.labels.values() or [Counts()]]
        return Averages(*map(fmean, zip(*rows, strict=True)))

    @property
    def tokens(self) -> int:
        return sum(len(compared.sentence.tokens) for compared in self.sentences)

    @property
    def unjudged(self) -> int:
        return sum(compared.unjudged for compared in self.sentences)

    @cached_property
    def errors(self) -> dict[str, int]:
        counted = Counter(match.kind for match in self.matches)
        return {kind: counted[kind] for kind in MISTAKES}

    @cached_property
    def confusion(self) -> Counter[tuple[str, str]]:
        return breakdowns.confusion(self.matches)

    @cached_property
    def depths(self) -> dict[str, Counts]:
        return breakdowns.by_depth(self.sentences) if self.task == "entities" else {}

    @cached_property
    def bins(self) -> list[reliability.Bin]:
        return reliability.bins(self.matches)

    @property
    def calibration_error(self) -> float | None:
        return reliability.expected_error(self.bins) if self.bins else None

    @cached_property
    def mistakes(self) -> list[Mistake]:
        return [Mistake(compared, match) for compared in self.sentences for match in compared.mistakes]

    @cached_property
    def frequent_mistakes(self) -> list[list[Mistake]]:
        """The mistakes in groups that have the same words and labels, the largest first."""
        groups = defaultdict(list)
        for mistake in self.mistakes:
            groups[mistake.match.kind, mistake.sides].append(mistake)
        return sorted(groups.values(), key=len, reverse=True)

    @cached_property
    def can_doubt_gold(self) -> bool:
        """Whether the system is good enough. A weak one's confident mistakes are mostly its own."""
        known = Counts.sum(counts for counts in self.labels.values() if counts.gold)
        correct = [match.kind == "correct" for match in self.matches if self._is_confident(match)]
        return bool(correct) and known.f1 >= GOOD_F1 and fmean(correct) >= GOOD_PRECISION

    def _is_confident(self, match: Match) -> bool:
        """A label that gold never uses is no sign of an error in it."""
        guess = match.predicted
        return guess is not None and (guess.score or 0) >= CONFIDENT and self.labels[guess.label].gold > 0

    @cached_property
    def suspects(self) -> list[Mistake]:
        """Likely errors in gold: the confident predictions that differ from it, the surest first."""
        confident = [each for each in self.mistakes if self.can_doubt_gold and self._is_confident(each.match)]
        return sorted(confident, key=lambda mistake: mistake.score or 0, reverse=True)

    @cached_property
    def unit(self) -> Literal["documents", "sentences"]:
        """What is resampled. A document's sentences share names, and so they share mistakes."""
        documents = len({id(compared.document) for compared in self.sentences})
        return "documents" if ENOUGH_DOCUMENTS <= documents < len(self.sentences) else "sentences"

    @cached_property
    def _units(self) -> list[Counts]:
        units = [compared.counts for compared in self.sentences]
        if self.unit == "documents":
            documents = groupby(zip(self.sentences, units, strict=True), lambda pair: id(pair[0].document))
            units = [Counts.sum(counts for _, counts in group) for _, group in documents]
        if self.task == "tokens":  # F1 is accuracy if as many are predicted as there are
            return [counts._replace(predicted=counts.gold) for counts in units]
        return units

    @cached_property
    def interval(self) -> resampling.Interval | None:
        """For `score`. There is none for a handful of sentences."""
        return resampling.f1_interval(self._units)

    @cached_property
    def difference(self) -> Difference | None:
        if not (rival := self.rival):
            return None
        both = self._units, rival._units
        interval = resampling.difference_interval(*both)
        return Difference(rival, self.score - rival.score, interval, resampling.p_value(*both))

    def as_dict(self) -> dict[str, Any]:
        """What `nerkit eval --json` prints. A part that does not apply is None."""
        confusion = defaultdict[str, dict[str, int]](dict)
        for (truth, guess), count in sorted(self.confusion.items()):
            confusion[truth][guess] = count
        return {
            "task": self.task,
            **({"accuracy": self.score} if self.task == "tokens" else {}),
            **_scores(self.total),
            "interval": self.interval and {**self.interval._asdict(), "resampled": self.unit},
            "macro": self.macro._asdict(),
            "labels": _by_name(self.labels) or {},
            "errors": self.errors,
            "sentences": len(self.sentences),
            "tokens": self.tokens,
            "rule": self.rule,
            "illegal_transitions": self.illegal_transitions,
            "unjudged": self.unjudged,
            "nesting": _by_name(self.depths),
            "unknown_words": _by_name(self.word_groups),
            "ece": self.calibration_error,
            "calibration": [each._asdict() for each in self.bins] or None,
            "against": self.difference and _against(self.difference, self.measure),
            "confusion": dict(confusion),
            "mistakes": [
                {**_what(group[0]), "count": len(group), "places": list(map(_where, group))}
                for group in self.frequent_mistakes
            ],
            "likely_labelling_errors": [{**_what(each), **_where(each)} for each in self.suspects],
        }


def _scores(counts: Counts) -> dict[str, float]:
    return {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1, **counts._asdict()}


def _by_name(groups: Mapping[str, Counts]) -> dict[str, dict[str, float]] | None:
    return {name: _scores(counts) for name, counts in groups.items()} or None


def _against(difference: Difference, measure: str) -> dict[str, Any]:
    rival, lead, interval, p_value = difference
    return {
        "system": rival.system,
        measure.lower(): rival.score,
        "difference": lead,
        "interval": interval and interval._asdict(),
        "p_value": p_value,
    }


def _what(mistake: Mistake) -> dict[str, Any]:
    truth, guess = (side and side._asdict() for side in mistake.sides)
    return {"kind": mistake.match.kind, "gold": truth, "predicted": guess}


def _where(mistake: Mistake) -> dict[str, Any]:
    return {
        "file": mistake.source,
        "line": mistake.line,
        "score": mistake.score,
        "context": "".join(mistake.context),
    }
