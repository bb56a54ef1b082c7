"""What was read and what is doubtful about it, for the terminal."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TextIO

from rich.console import Console
from rich.table import Table
from rich.text import Text

from nerkit.documents import Corpus
from nerkit.errors import Problem
from nerkit.preparation import FileSummary, Report, Size
from nerkit.views.highlight import visible

_LABELS_SHOWN = 40


def layout_line(file: Corpus | FileSummary) -> str:
    """How a file was read."""
    scheme = f"; {file.scheme.upper()} tags" if file.scheme else ""
    return visible(f"{file.source}: {file.layout}{scheme}")


def problem_lines(problems: Iterable[Problem], examples: int = 5) -> list[str]:
    """Each kind of problem with its count, and under it the first few, indented."""
    kinds = defaultdict(list)
    for problem in problems:
        kinds[problem.kind].append(problem)
    lines = []
    for kind, found in kinds.items():
        lines.append(f"{kind}: {len(found):,}")
        lines += [f"  {visible(str(problem))}" for problem in found[:examples]]
        if len(found) > examples:
            lines.append(f"  and {len(found) - examples:,} more, which `nerkit preprocess --json` lists")
    return lines


def print_report(report: Report, stream: TextIO) -> None:
    console = Console(file=stream, highlight=False)
    for file in report.files:
        console.print(Text(layout_line(file)), soft_wrap=True)
    for table in (_sizes(report), *[_labels(report)] * bool(report.total.labels)):
        console.print("", table)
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
    counts = ["documents", "sentences", "tokens", *["entities"] * (report.task == "entities")]
    names = {name: name for name in counts}
    names |= {"inner": "  inside others"} if report.total.inner else {}
    names |= {"unknown": "unknown tags"} if report.total.unknown else {}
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
