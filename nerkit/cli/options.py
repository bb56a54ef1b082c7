"""The options that commands share, for reading labelled files."""

from enum import StrEnum
from typing import Annotated

import typer

from nerkit.formats.options import ReadOptions

_PANEL = "Reading files"


class TaskName(StrEnum):
    entities = "entities"
    tokens = "tokens"


Encoding = Annotated[
    str,
    typer.Option(
        "--encoding", metavar="NAME", help="The encoding of the input files.", rich_help_panel=_PANEL
    ),
]
TokenColumn = Annotated[
    str | None,
    typer.Option(
        "--token-column",
        metavar="COLUMN",
        help="The tokens' column: a number from 1, a header's name or a JSON key.",
        show_default="found from the file",
        rich_help_panel=_PANEL,
    ),
]
TagColumns = Annotated[
    list[str] | None,
    typer.Option(
        "--tag-column",
        metavar="COLUMN",
        help="The tags' column, such as 3 or xpos. Repeat it for nested layers, outermost first.",
        show_default="the last with tags",
        rich_help_panel=_PANEL,
    ),
]
ExtraColumns = Annotated[
    list[str] | None,
    typer.Option(
        "--extra-column",
        metavar="COLUMN",
        help="A column of further inputs, such as parts of speech. It may be repeated.",
        rich_help_panel=_PANEL,
    ),
]
TagNames = Annotated[
    str | None,
    typer.Option(
        "--tag-names",
        metavar="TAG,...",
        help="What tags that are numbers stand for, from 0, as in O,B-PER,I-PER.",
        rich_help_panel=_PANEL,
    ),
]
TaskOption = Annotated[
    TaskName | None,
    typer.Option(
        "--task",
        help="Whether tags mark entities, or label single tokens as parts of speech do.",
        show_default="found from the tags",
        rich_help_panel=_PANEL,
    ),
]


def read_options(
    encoding: str = "utf-8",
    token_column: str | None = None,
    tag_columns: list[str] | None = None,
    tag_names: str | None = None,
    task: TaskName | None = None,
    extra_columns: list[str] | None = None,
) -> ReadOptions:
    return ReadOptions(
        encoding,
        token_column,
        listed(*tag_columns or ()),
        listed(*extra_columns or ()),
        listed(tag_names or ""),
        task.value if task else None,
    )


def listed(*values: str) -> tuple[str, ...]:
    """The items of an option that may be repeated, or have commas between them."""
    return tuple(filter(None, map(str.strip, ",".join(values).split(","))))
