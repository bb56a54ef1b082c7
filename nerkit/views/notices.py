"""How a file was read and what is doubtful in it, as the lines that every command prints."""

from collections import defaultdict
from collections.abc import Iterable

from nerkit.corpus.statistics import FileSummary
from nerkit.documents import Corpus
from nerkit.errors import Problem
from nerkit.views.highlight import visible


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
