"""An evaluation's sentences and tables as plain strings, so that the terminal and the page say the same."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from nerkit.documents import Entity
from nerkit.evaluation.comparison import Quoted
from nerkit.evaluation.mistakes import MISTAKES
from nerkit.evaluation.resampling import LEVEL, RESAMPLES
from nerkit.evaluation.results import SIGNIFICANT, Averages, Evaluation
from nerkit.evaluation.scores import Counts
from nerkit.schemes import OUTSIDE
from nerkit.views.tables import Table

NO_ENTITY = "(none)"

_SCORE_HEADS = ("precision", "recall", "F1", "gold", "predicted")
_WORD_GROUPS = {
    "IV": "all known (IV)",
    "OOTV": "new, with a vector (OOTV)",
    "OOEV": "seen, no vector (OOEV)",
    "OOBV": "new, no vector (OOBV)",
}
_RULES = {"conlleval": "conlleval's rule", "strict": "the strict rule"}


def percent(share: float) -> str:
    return f"{100 * share:.2f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def place(source: str, line: int) -> str:
    """Without the folder, which the title gives."""
    return f"{Path(source).name}:{line}"


def quoted(side: Quoted | None, mark: Callable[[str, list[Entity]], str]) -> str:
    """One side of a mistake, on one line, as `mark` shows an entity."""
    if side is None:
        return NO_ENTITY
    text = " ".join(side.text.split())
    return mark(text, [Entity(0, len(text), side.label, text)])


def extent(evaluation: Evaluation) -> str:
    return f"{counted(len(evaluation.sentences), 'sentence')}, {counted(evaluation.tokens, 'token')}"


def interval(evaluation: Evaluation) -> str:
    bounds = evaluation.interval
    return f"{LEVEL:.0%} interval {percent(bounds.low)} to {percent(bounds.high)}" if bounds else ""


def verdict(evaluation: Evaluation) -> list[str]:
    """How the rival did, and whether the difference is real."""
    if not evaluation.difference:
        return []
    rival, lead, bounds, p_value = evaluation.difference
    spread = f", {LEVEL:.0%} interval {100 * bounds.low:+.2f} to {100 * bounds.high:+.2f}" if bounds else ""
    chance = "p < 0.001" if p_value * RESAMPLES < 2 else f"p = {p_value:.3f}"
    better = (evaluation if lead > 0 else rival).system
    finding = f"{better} is better on this text" if p_value < SIGNIFICANT else "The difference may be chance"
    return [
        f"Against {rival.system}, with {rival.measure} {percent(rival.score)}: {100 * lead:+.2f}{spread}",
        f"{finding} ({chance})",
    ]


def remarks(evaluation: Evaluation) -> Iterator[str]:
    """What one must know to read the scores."""
    if evaluation.task == "entities":
        illegal = counted(evaluation.illegal_transitions, "illegal transition")
        yield f"Scored by {_RULES[evaluation.rule]}; the predictions have {illegal}."
    if evaluation.unjudged:
        yield f"Left out, as gold is partial: {counted(evaluation.unjudged, 'prediction')}."
    if evaluation.calibration_error is not None:
        gap = f"{evaluation.calibration_error:.3f}"
        yield f"Confidence scores are {gap} from the share that is correct (the expected calibration error)."
    if evaluation.word_groups:
        yield "Unknown words: an entity is new if one of its words was not in the model's training data,"
        yield "and has no vector if one is not among its pretrained word vectors."
    if strangers := [label for label, counts in evaluation.labels.items() if not counts.gold]:
        named = ", ".join(strangers[:5]) + ", …" * (len(strangers) > 5)
        yield f"Predicted but never in gold: {named}. See --labels and --rename."


def too_weak(evaluation: Evaluation) -> str:
    """Why there are no likely labelling errors, if that is the reason."""
    if evaluation.can_doubt_gold or not (evaluation.bins and evaluation.mistakes):
        return ""
    return "These predictions are not good enough to tell errors in gold from their own mistakes."


def label_table(evaluation: Evaluation, most: int | None = None) -> Table:
    rows = _rows(evaluation.labels)
    if most and len(rows) > most + 1:
        rest = list(evaluation.labels.values())[most:]
        rows[most:] = _rows({f"{len(rest):,} more": Counts.sum(rest)})
    averages = _rows({"micro average": evaluation.total, "macro average": evaluation.macro})
    return Table(("Label", *_SCORE_HEADS), rows, averages)


def group_tables(evaluation: Evaluation) -> list[Table]:
    """Scores by depth and by unknown words, where there are any."""
    words = {_WORD_GROUPS[name]: counts for name, counts in evaluation.word_groups.items() if any(counts)}
    groups = {"Nesting": evaluation.depths, "Unknown words": words}
    return [Table((name, *_SCORE_HEADS), _rows(counts)) for name, counts in groups.items() if counts]


def kind_table(evaluation: Evaluation) -> Table:
    total = max(1, len(evaluation.mistakes))
    rows = [
        (MISTAKES[kind], f"{count:,}", f"{count / total:.0%}") for kind, count in evaluation.errors.items()
    ]
    return Table(("Mistakes", "count", "share"), rows)


def confused_labels(evaluation: Evaluation, most: int) -> list[str]:
    """The rows and columns of a confusion matrix: at most so many labels, those most often confused."""
    confused = Counter(dict.fromkeys(evaluation.labels, 0))
    for pair, count in evaluation.confusion.items():
        confused.update({label: count for label in pair if pair[0] != pair[1] and label != OUTSIDE})
    kept = dict(confused.most_common(most))
    unpaired = any(OUTSIDE in pair for pair in evaluation.confusion) and OUTSIDE not in kept
    return [label for label in evaluation.labels if label in kept] + ([OUTSIDE] if unpaired else [])


def confusion_table(evaluation: Evaluation, labels: Sequence[str]) -> Table:
    names = [label if label in evaluation.labels else NO_ENTITY for label in labels]
    counts = ([evaluation.confusion[truth, guess] for guess in labels] for truth in labels)
    rows = [
        (name, *(f"{count:,}" if count else "·" for count in row))
        for name, row in zip(names, counts, strict=True)
    ]
    return Table(("gold ↓ predicted →", *names), rows)


def confusion_caption(evaluation: Evaluation, labels: Sequence[str]) -> str:
    shown = sum(label in evaluation.labels for label in labels)
    remarks = ["The diagonal includes wrong boundaries."] if evaluation.errors["boundary"] else []
    if shown < len(evaluation.labels):
        remarks.append(f"These are the {shown} labels most often confused.")
    return " ".join(remarks)


def _rows(groups: Mapping[str, Counts | Averages]) -> list[Sequence[str]]:
    rows: list[Sequence[str]] = []
    for name, scores in groups.items():
        sizes = (f"{scores.gold:,}", f"{scores.predicted:,}") if isinstance(scores, Counts) else ("", "")
        rows.append((name, percent(scores.precision), percent(scores.recall), percent(scores.f1), *sizes))
    return rows
