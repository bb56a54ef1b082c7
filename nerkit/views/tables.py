"""Tables of figures, and the one way in which they and the lines around them reach a terminal."""

import io
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import rich.table
from rich.console import Console, RenderableType
from rich.text import Text

from nerkit.views.highlight import visible

Block = Sequence[RenderableType]


class Table(NamedTuple):
    """A row starts with its name, and the rest are figures."""

    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    foot: Sequence[Sequence[str]] = ()


def line(text: str, style: str = "") -> Text:
    return Text(visible(text), style)


def aligned(*tables: Table) -> Block:
    """Tables whose columns line up with each other's."""
    figures = [rich.table.Column(justify="right") for _ in tables[0].head[1:]]
    grid = rich.table.Table.grid("", *figures, padding=(0, 0, 0, 3))
    for head, rows, foot in tables:
        if grid.rows:
            grid.add_row()
        grid.add_row(*map(line, head), style="dim")
        for number, row in enumerate([*rows, *foot]):
            grid.add_row(*map(line, row), style="bold" if number == len(rows) else "")
    return [grid]


def terminal_text(blocks: Iterable[Block], colour: bool) -> str:
    """With a blank line between blocks. No line is wrapped or cut, however narrow the terminal."""
    file = io.StringIO()
    console = Console(file=file, width=100_000, color_system="standard" if colour else None)
    for block in filter(None, blocks):
        console.print(*block, "", sep="\n", soft_wrap=True)
    return "\n".join(map(str.rstrip, file.getvalue().splitlines())).rstrip()
