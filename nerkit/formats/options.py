"""What a user can say about a file that reading does not find out by itself."""

from collections.abc import Collection
from dataclasses import dataclass

from nerkit.documents import Task
from nerkit.errors import NerkitError

# A number from 1, or a name: a header's, a JSON key, or CoNLL-U's `upos`, `xpos` and the like.
Column = int | str


@dataclass(frozen=True, slots=True)
class ReadOptions:
    encoding: str = "utf-8"
    token_column: Column | None = None
    tag_columns: tuple[Column, ...] = ()  # several are nested layers, outermost first
    extra_columns: tuple[Column, ...] = ()  # read into `Sentence.columns`
    tag_names: tuple[str, ...] = ()  # for tags that are numbers, as in Hugging Face data sets
    task: Task | None = None
    text_column: Column | None = None  # of a table with a text to a row, or a key of JSON records


DEFAULTS = ReadOptions()


def check_choice(what: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        raise NerkitError(f"there is no {what} {value!r}; choose from {', '.join(choices)}")
