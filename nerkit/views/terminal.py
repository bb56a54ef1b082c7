"""An evaluation for the terminal: one screen, with details on request."""

from collections.abc import Iterator, Sequence
from functools import partial

from rich.text import Text

from nerkit.evaluation.comparison import Mistake
from nerkit.evaluation.mistakes import MISTAKES
from nerkit.evaluation.results import Evaluation
from nerkit.views import summary
from nerkit.views.highlight import bracketed
from nerkit.views.tables import Block, aligned, line, terminal_text

_LABELS_SHOWN = 18
_MATRIX_LABELS = 10
_MISTAKES_SHOWN = 10
_coloured = partial(bracketed, colour=True)


def evaluation_text(
    evaluation: Evaluation, details: bool = False, colour: bool = False, report: str = ""
) -> str:
    """`report` names the page that was written, if one was."""
    blocks, remarks = list(_overview(evaluation, details)), list(summary.remarks(evaluation))
    if details and evaluation.mistakes:
        blocks += _details(evaluation)
    if report:
        remarks.append(f"The full report is in {report}.")
    elif evaluation.mistakes and not details:
        remarks.append("To see the mistakes, add --details or --report FILE.html.")
    return terminal_text([*blocks, [line(remark, "dim") for remark in remarks]], colour)


def _overview(evaluation: Evaluation, details: bool) -> Iterator[Block]:
    headline = f"{evaluation.measure} {summary.percent(evaluation.score)}"
    yield [
        line(f"{evaluation.system} on {evaluation.source}: {summary.extent(evaluation)}", "dim"),
        Text.assemble((headline, "bold"), "  ", summary.interval(evaluation)),
        *map(line, summary.verdict(evaluation)),
    ]
    labels = summary.label_table(evaluation, None if details else _LABELS_SHOWN)
    yield aligned(labels, *summary.group_tables(evaluation))
    if evaluation.mistakes and evaluation.task == "entities":
        yield aligned(summary.kind_table(evaluation))


def _details(evaluation: Evaluation) -> Iterator[Block]:
    labels = summary.confused_labels(evaluation, _MATRIX_LABELS)
    matrix = [line("Confusion", "bold"), *aligned(summary.confusion_table(evaluation, labels))]
    if caption := summary.confusion_caption(evaluation, labels):
        matrix.append(line(caption, "dim"))
    yield matrix
    frequent = [(f"{len(group):,}×", group[0]) for group in evaluation.frequent_mistakes]
    yield _places("Most frequent mistakes, gold → predicted", frequent)
    if suspects := [(f"{mistake.score:.2f}", mistake) for mistake in evaluation.suspects]:
        yield _places("Likely labelling errors, by the model's confidence", suspects)
    elif reason := summary.too_weak(evaluation):
        yield [line(reason, "dim")]


def _places(title: str, ranked: Sequence[tuple[str, Mistake]]) -> Block:
    lines, indent = [line(title, "bold")], " " * 7
    for rank, mistake in ranked[:_MISTAKES_SHOWN]:
        truth, guess = (Text.from_ansi(summary.quoted(side, _coloured)) for side in mistake.sides)
        kind, place = MISTAKES[mistake.match.kind], summary.place(mistake.source, mistake.line)
        lines.append(Text.assemble(f"{rank:>5}  ", truth, " → ", guess, "  ", (kind, "dim")))
        lines.append(line(indent + " ".join([f"{place}:", *"".join(mistake.context).split()]), "dim"))
    if rest := len(ranked[_MISTAKES_SHOWN:]):
        lines.append(line(f"{indent}and {rest:,} more, which --json lists", "dim"))
    return lines
