"""A file as columns of cells, before it is known which are tokens and which are tags."""

import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from nerkit.errors import NerkitError, Problem
from nerkit.formats.options import Column

ALL_LABELS = "*"
CONLLU = "CoNLL-U"


@dataclass(slots=True)
class Table:
    source: str
    kind: str  # the format, in words
    columns: list[list[str]]  # one that nothing will read may be left empty
    names: Sequence[str] = ()  # of the first columns, in lower case
    lines: "array[int]" = field(default_factory=lambda: array("i"))
    edges: list[int] = field(default_factory=lambda: [0])  # the rows where sentences start, and the end
    annotates: list[frozenset[str] | None] = field(default_factory=list)  # for each sentence
    starts: set[int] = field(default_factory=set)  # the sentences that the file marks as starting documents
    token: int | None = None  # the column of tokens, where the format fixes it
    layers: tuple[Column, ...] = ()  # the columns of tags, where the file names them
    ids: Sequence[int] = ()  # the columns that number sentences and documents
    problems: list[Problem] = field(default_factory=list)

    def add(
        self, cells: Iterable[Iterable[str]], lines: Iterable[int], annotates: frozenset[str] | None
    ) -> None:
        """Add a sentence, given column by column."""
        self.annotates.append(annotates)
        for column, values in zip(self.columns, cells, strict=True):
            column.extend(map(sys.intern, values))
        self.lines.extend(lines)
        self.edges.append(len(self.lines))

    def sentences(self) -> Iterator[tuple[int, int]]:
        return pairwise(self.edges)

    def documents(self) -> Iterator[tuple[int, int]]:
        """Runs of sentences. Without markers each is one, and a new declaration starts one in any case."""
        declared = self.annotates
        changes = (number for number, (a, b) in enumerate(pairwise(declared), 1) if a != b or not self.starts)
        return pairwise(sorted({0, *changes, *self.starts, len(declared)}))

    def index(self, column: Column) -> int:
        return column_index(column, self.names, len(self.columns), self.source)

    def column_name(self, index: int) -> str:
        """What messages call a column, as in `3 (tag)`."""
        name = self.names[index] if index < len(self.names) else ""
        return f"{index + 1} ({name})" if name else str(index + 1)


def column_index(column: Column, names: Sequence[str], width: int, source: str) -> int:
    """Where a column that the user named is, from 0. `names` are in lower case."""
    name = str(column).strip().lower()
    if name in names:
        return names.index(name)
    if name.isdecimal() and 1 <= int(name) <= width:
        return int(name) - 1
    choices = f"1 to {width}" + (f", or {', '.join(name[:40] for name in names if name)}" if names else "")
    raise NerkitError(f"there is no column {column!r}; the columns are {choices}", source)


def declared_labels(text: str) -> frozenset[str] | None:
    """The labels of `annotates = PER LOC`. Commas part labels that hold spaces, and `*` means all."""
    labels = frozenset(filter(None, map(str.strip, text.split("," if "," in text else None))))
    return None if labels == {ALL_LABELS} else labels
