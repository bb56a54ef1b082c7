"""The options that commands share, for reading labelled files."""

import warnings
from collections.abc import Callable
from enum import StrEnum
from functools import cache, partial
from typing import Annotated, cast

import typer

from nerkit.documents import Task
from nerkit.errors import NerkitError
from nerkit.formats.options import ReadOptions

TaskName = StrEnum("TaskName", ["entities", "tokens"])

_option = partial(typer.Option, rich_help_panel="Reading files")
_column = partial(_option, metavar="COLUMN")

Encoding = Annotated[str, _option("--encoding", metavar="NAME", help="The encoding of the input files.")]
TextColumn = Annotated[
    str | None,
    _column(
        "--text-column",
        help="The texts' column in CSV or TSV, by name or by number from 1, or their JSON key.",
        show_default="the only one that can be meant",
    ),
]
TokenColumn = Annotated[
    str | None,
    _column(
        "--token-column",
        help="The tokens' column: a number from 1, a header's name or a JSON key.",
        show_default="found from the file",
    ),
]
TagColumns = Annotated[
    list[str] | None,
    _column(
        "--tag-column",
        help="The tags' column, such as 3 or xpos. Repeat it for nested layers, outermost first.",
        show_default="the last with tags",
    ),
]
ExtraColumns = Annotated[
    list[str] | None,
    _column("--extra-column", help="Further inputs, such as parts of speech. It may be repeated."),
]
TagNames = Annotated[
    str | None,
    _option(metavar="TAG,...", help="What tags that are numbers stand for, from 0, as in O,B-PER,I-PER."),
]
TaskOption = Annotated[
    TaskName | None,
    _option(
        help="Whether tags mark entities, or label single tokens as parts of speech do.",
        show_default="found from the tags",
    ),
]


def read_options(
    encoding: str = "utf-8",
    token_column: str | None = None,
    tag_columns: list[str] | None = None,
    tag_names: str | None = None,
    task: TaskName | None = None,
    extra_columns: list[str] | None = None,
    text_column: str | None = None,
) -> ReadOptions:
    return ReadOptions(
        encoding,
        token_column,
        listed(*tag_columns or ()),
        listed(*extra_columns or ()),
        listed(tag_names or ""),
        cast("Task | None", task and task.value),
        text_column,
    )


def listed(*values: str) -> tuple[str, ...]:
    """The items of an option that may be repeated, or have commas between them."""
    return tuple(filter(None, map(str.strip, ",".join(values).split(","))))


def renamings(values: list[str] | None) -> dict[str, str]:
    """The new name of each label, from `--rename`."""
    names = {}
    for text in listed(*values or ()):
        old, _, new = (" ".join(part.split()) for part in text.partition("="))
        if not old or not new:
            raise NerkitError(f"cannot rename by {text!r}; write OLD=NEW, as in PERSON=PER")
        names[old] = new
    return names


def show_warnings(show: Callable[[str], object]) -> None:
    """From now on each distinct warning is one plain line, shown once."""
    once = cache(show)

    def shown(message: Warning | str, *_: object, **__: object) -> None:
        once(str(message))

    warnings.showwarning = shown
