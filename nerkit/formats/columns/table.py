"""A file as columns of cells, before it is known which are tokens and which are tags."""

import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from nerkit.errors import NerkitError, Problem
from nerkit.formats.options import Column

ALL_LABELS = "*"
CONLLU = "CoNLL-U"


class DocumentStart(NamedTuple):
    sentence: int
    annotates: frozenset[str] | None


@dataclass(slots=True)
class Table:
    source: str
    kind: str  # the format, in words
    columns: list[list[str]]  # one that nothing will read may be left empty
    names: Sequence[str] = ()  # of the first columns, in lower case
    lines: "array[int]" = field(default_factory=lambda: array("i"))
    edges: list[int] = field(default_factory=lambda: [0])  # the rows where sentences start, and the end
    documents: list[DocumentStart] = field(default_factory=list)
    token: int | None = None  # the column of tokens, where the format fixes it
    layers: tuple[Column, ...] = ()  # the columns of tags, where the file names them
    marked: bool = False  # with document markers
    ids: Sequence[int] = ()  # the columns that number sentences and documents
    problems: list[Problem] = field(default_factory=list)

    def add(
        self,
        cells: Iterable[Iterable[str]],
        lines: Iterable[int],
        starts_document: bool = True,
        annotates: frozenset[str] | None = None,
    ) -> None:
        """Add a sentence, given column by column."""
        if starts_document or not self.documents or annotates != self.documents[-1].annotates:
            self.documents.append(DocumentStart(len(self.edges) - 1, annotates))
        for column, values in zip(self.columns, cells, strict=True):
            column.extend(map(sys.intern, values))
        self.lines.extend(lines)
        self.edges.append(len(self.lines))

    def sentences(self) -> Iterator[tuple[int, int]]:
        return pairwise(self.edges)

    def index(self, column: Column) -> int:
        """Where a column that the user named is, from 0."""
        return column_index(column, self.names, len(self.columns), self.source)

    def column_name(self, index: int) -> str:
        """What messages call a column, as in `3 (tag)`."""
        name = self.names[index] if index < len(self.names) else ""
        return f"{index + 1} ({name})" if name else str(index + 1)


def column_index(column: Column, names: Sequence[str], width: int, source: str) -> int:
    name = str(column).strip().lower()
    if name in names:
        return names.index(name)
    if name.isdecimal() and 1 <= int(name) <= width:
        return int(name) - 1
    choices = f"1 to {width}" + (f", or {', '.join(filter(None, names))}" if names else "")
    raise NerkitError(f"there is no column {column!r}; the columns are {choices}", source)


def declared_labels(text: str) -> frozenset[str] | None:
    """The labels of `annotates = PER LOC`. Commas part labels that hold spaces, and `*` means all."""
    labels = frozenset(filter(None, map(str.strip, text.split("," if "," in text else None))))
    return None if labels == {ALL_LABELS} else labels
