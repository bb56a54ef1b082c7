"""A document on its way to the tagger, with its place in its file and what else the file says of it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from nerkit.documents import Document
from nerkit.errors import NerkitError

Item = TypeVar("Item")


class Input(NamedTuple):
    content: str | Document  # raw text, or the file's own tokens
    source: str = ""
    line: int = 0  # where it starts
    fields: dict[str, Any] | None = None  # a record's keys or a row's cells, its text among them
    text_key: str | None = None  # which of `fields` holds the text, if one does
    blocks: Sequence[Any] = ()  # a column file's `Block`s
    places: Sequence[tuple[int, int]] = ()  # for a web page, the offset and line of each piece of its text

    def line_finder(self) -> Callable[[int], int]:
        """From an offset in the text to its line in the file. Rows and records give their first line."""
        places = self.places
        if not places and self.fields is None and isinstance(self.content, str):
            breaks = re.finditer("\n" if "\n" in self.content else "\r", self.content)
            places = [(found.end(), line) for line, found in enumerate(breaks, self.line + 1)]
        offsets, lines = zip((0, self.line), *places, strict=True)
        return lambda offset: lines[bisect_right(offsets, offset) - 1]

    def kept_fields(self) -> dict[str, Any] | None:
        """`fields`, with `input_` before the name of any that a tagged record would replace."""
        fields = self.fields
        if not fields:
            return fields
        replaced = [key for key in ("text", "entities") if key != self.text_key and key in fields]
        for key in replaced:
            name = f"input_{key}"
            while name in fields:
                name = f"input_{name}"
            fields = {name if old == key else old: value for old, value in fields.items()}
        return fields


def gathered(arrivals: Iterable[Iterable[Item]]) -> Iterator[list[Item]]:
    """Each arrival that holds something, as a list. What came before a fault is given before it is raised."""
    for arrival in arrivals:
        items: list[Item] = []
        try:
            items.extend(arrival)
        except NerkitError:
            if items:
                yield items
            raise
        if items:
            yield items
