"""The report of `preprocess`, for the terminal."""

from collections.abc import Collection
from typing import TextIO

from nerkit.corpus.statistics import Report, Size
from nerkit.views.highlight import wants_colour
from nerkit.views.notices import layout_line, problem_lines
from nerkit.views.tables import Block, Table, aligned, line, terminal_text

_LABELS_SHOWN = 40


def print_report(report: Report, stream: TextIO) -> None:
    parts = (report.parts if len(report.parts) > 1 else {}) | {"total": report.total}
    files = [line(layout_line(file)) for file in report.files]
    blocks = [files, _table(["", *parts], _sizes(report, parts.values()))]
    if labels := list(report.total.labels):
        blocks.append(_table(["label", *parts], _labels(labels, parts.values())))
    problems = [
        line(text, "" if text[0] == " " else "bold yellow") for text in problem_lines(report.problems)
    ]
    blocks.append(problems or [line("No problems found.")])
    if report.written:
        names = ", ".join(path.name for path in report.written)
        blocks.append([line(f"Wrote {names} to {report.written[0].parent}")])
    print(terminal_text(blocks, wants_colour(stream)), file=stream)


def _sizes(report: Report, parts: Collection[Size]) -> dict[str, list[int]]:
    names = {name: name for name in ("documents", "sentences", "tokens")}
    if report.task == "entities":
        names["entities"] = "entities"
    if report.total.inner:
        names["inner"] = "  inside others"
    if report.total.unknown:
        names["unknown"] = "unknown tags"
    return {name: [getattr(size, key) for size in parts] for key, name in names.items()}


def _labels(labels: list[str], parts: Collection[Size]) -> dict[str, list[int]]:
    rows = {label: [size.labels.get(label, 0) for size in parts] for label in labels[:_LABELS_SHOWN]}
    if rest := labels[_LABELS_SHOWN:]:
        rows[f"{len(rest):,} more"] = [sum(size.labels.get(label, 0) for label in rest) for size in parts]
    return rows


def _table(head: list[str], rows: dict[str, list[int]]) -> Block:
    return aligned(Table(head, [[name, *map("{:,}".format, counts)] for name, counts in rows.items()]))
