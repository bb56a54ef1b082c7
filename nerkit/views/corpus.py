"""The report of `preprocess`, for the terminal."""

from collections.abc import Iterable, Sequence
from typing import TextIO

from rich.console import Console
from rich.table import Table
from rich.text import Text

from nerkit.corpus.statistics import Report, Size
from nerkit.views.highlight import visible
from nerkit.views.notices import layout_line, problem_lines

_LABELS_SHOWN = 40


def print_report(report: Report, stream: TextIO) -> None:
    console = Console(file=stream, highlight=False)
    for file in report.files:
        console.print(Text(layout_line(file)), soft_wrap=True)
    console.print("", _sizes(report))
    if report.total.labels:
        console.print("", _labels(report))
    console.print()
    for line in problem_lines(report.problems) or ["No problems found."]:
        heading = report.problems and not line.startswith(" ")
        console.print(Text(line, "bold yellow" if heading else ""), soft_wrap=True)
    if report.written:
        names = ", ".join(path.name for path in report.written)
        console.print(Text("\n" + visible(f"Wrote {names} to {report.written[0].parent}")), soft_wrap=True)


def _parts(report: Report) -> dict[str, Size]:
    return {**report.parts, "total": report.total} if len(report.parts) > 1 else {"total": report.total}


def _sizes(report: Report) -> Table:
    parts = _parts(report)
    names = {name: name for name in ("documents", "sentences", "tokens")}
    if report.task == "entities":
        names["entities"] = "entities"
    if report.total.inner:
        names["inner"] = "  inside others"
    if report.total.unknown:
        names["unknown"] = "unknown tags"
    rows = ((name, [getattr(size, key) for size in parts.values()]) for key, name in names.items())
    return _table("", list(parts), rows)


def _labels(report: Report) -> Table:
    parts, labels = _parts(report), list(report.total.labels)
    rows = [
        (label, [size.labels.get(label, 0) for size in parts.values()]) for label in labels[:_LABELS_SHOWN]
    ]
    if rest := labels[_LABELS_SHOWN:]:
        counts = [sum(size.labels.get(label, 0) for label in rest) for size in parts.values()]
        rows.append((f"{len(rest):,} more", counts))
    return _table("label", list(parts), rows)


def _table(corner: str, heads: Sequence[str], rows: Iterable[tuple[str, Sequence[int]]]) -> Table:
    table = Table(box=None, pad_edge=False, padding=(0, 0, 0, 3), header_style="dim")
    table.add_column(corner, overflow="fold")
    for head in heads:
        table.add_column(head, justify="right", no_wrap=True)
    for name, counts in rows:
        table.add_row(Text(visible(name)), *(f"{count:,}" for count in counts))
    return table
