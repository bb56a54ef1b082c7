"""An evaluation for the terminal: one screen, with details on request."""

from collections.abc import Iterable, Iterator, Sequence
from unicodedata import combining, east_asian_width

from nerkit.documents import Entity
from nerkit.evaluation.comparison import Mistake, Quoted
from nerkit.evaluation.mistakes import MISTAKES
from nerkit.evaluation.results import Evaluation
from nerkit.views import summary
from nerkit.views.highlight import bracketed, styled, visible
from nerkit.views.summary import Table, percent

_BOLD, _FAINT = "1", "2"
_LABELS_SHOWN = 18
_MATRIX_LABELS = 10
_MISTAKES_SHOWN = 10


def evaluation_text(
    evaluation: Evaluation, details: bool = False, colour: bool = False, report: str = ""
) -> str:
    """`report` names the page that was written, if one was."""
    screen = _Screen(evaluation, colour)
    blocks = [
        *screen.overview(details),
        *(screen.details() if details else ()),
        screen.remarks(details, report),
    ]
    return "\n\n".join(filter(None, map("\n".join, blocks)))


class _Screen:
    """Each method gives lines, or blocks of lines."""

    def __init__(self, evaluation: Evaluation, colour: bool) -> None:
        self.evaluation, self.colour = evaluation, colour

    def say(self, text: str, style: str = "") -> str:
        return styled(visible(_one_line(text)), style, self.colour)

    def overview(self, details: bool) -> Iterator[Iterable[str]]:
        evaluation = self.evaluation
        headline = self.say(f"{evaluation.measure} {percent(evaluation.score)}", _BOLD)
        yield [
            self.say(f"{evaluation.system} on {evaluation.source}: {summary.extent(evaluation)}", _FAINT),
            f"{headline}  {summary.interval(evaluation)}".rstrip(),
            *map(self.say, summary.verdict(evaluation)),
        ]
        labels = summary.label_table(evaluation, None if details else _LABELS_SHOWN)
        yield from self.tables(labels, *summary.group_tables(evaluation))
        if evaluation.mistakes and evaluation.task == "entities":
            yield from self.tables(summary.kind_table(evaluation))

    def details(self) -> Iterator[Iterable[str]]:
        evaluation = self.evaluation
        if not evaluation.mistakes:
            return
        labels = summary.confused_labels(evaluation, _MATRIX_LABELS)
        (matrix,) = self.tables(summary.confusion_table(evaluation, labels))
        if note := summary.confusion_note(evaluation, labels):
            matrix.append(self.say(note, _FAINT))
        yield [self.say("Confusion", _BOLD), *matrix]
        frequent = [(f"{len(group):,}×", group[0]) for group in evaluation.frequent_mistakes]
        yield self.places("Most frequent mistakes, gold → predicted", frequent)
        if suspects := [(f"{mistake.score:.2f}", mistake) for mistake in evaluation.suspects]:
            yield self.places("Likely labelling errors, by the model's confidence", suspects)

    def remarks(self, details: bool, report: str) -> list[str]:
        remarks = list(summary.remarks(self.evaluation))
        if report:
            remarks.append(f"The full report is in {report}.")
        elif self.evaluation.mistakes and not details:
            remarks.append("To see the mistakes, add --details or --report FILE.html.")
        return [self.say(remark, _FAINT) for remark in remarks]

    def tables(self, *tables: Table) -> Iterator[list[str]]:
        """Tables whose columns line up with each other's."""
        everything = (row for table in tables for row in (table.head, *table.rows, *table.foot))
        widths = [max(map(_width, column)) for column in zip(*everything, strict=True)]

        def line(row: Sequence[str], style: str = "") -> str:
            name, *figures = row
            cells = (
                " " * (width - _width(cell)) + cell for cell, width in zip(figures, widths[1:], strict=True)
            )
            text = "   ".join([name + " " * (widths[0] - _width(name)), *cells]).rstrip()
            return styled(visible(text), style, self.colour)

        for head, rows, foot in tables:
            yield [
                line(head, _FAINT),
                *map(line, rows),
                *(line(row, _BOLD) for row in foot[:1]),
                *map(line, foot[1:]),
            ]

    def places(self, title: str, ranked: Sequence[tuple[str, Mistake]]) -> Iterator[str]:
        yield self.say(title, _BOLD)
        for rank, mistake in ranked[:_MISTAKES_SHOWN]:
            truth, guess = map(self.entity, mistake.sides)
            yield f"{rank:>5}  {truth} → {guess}  {self.say(MISTAKES[mistake.match.kind], _FAINT)}"
            place = summary.place(mistake.source, mistake.line)
            yield " " * 7 + self.say(f"{place}: {''.join(mistake.context)}", _FAINT)
        if rest := len(ranked[_MISTAKES_SHOWN:]):
            yield " " * 7 + self.say(f"and {rest:,} more, which --json lists", _FAINT)

    def entity(self, quoted: Quoted | None) -> str:
        if quoted is None:
            return summary.NO_ENTITY
        text = _one_line(quoted.text)
        return bracketed(text, [Entity(0, len(text), quoted.label, text)], self.colour)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _width(text: str) -> int:
    """In a terminal's cells, of which a Han character takes two."""
    return sum((east_asian_width(each) in "WF") + (not combining(each)) for each in visible(text))
