"""What a user can say about a file that reading does not find out by itself."""

from dataclasses import dataclass

from nerkit.documents import Task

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


DEFAULTS = ReadOptions()
