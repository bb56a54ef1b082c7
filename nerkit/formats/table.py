"""A file as columns of cells, before it is known which are tokens and which are tags."""

import re
import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple

from nerkit.errors import NerkitError, Problem
from nerkit.formats.columns import CONLLU_NAMES, Dialect, Scanner
from nerkit.formats.options import Column
from nerkit.schemes import OUTSIDE

ALL_LABELS = "*"
CONLLU = "CoNLL-U"


class DocumentStart(NamedTuple):
    sentence: int
    annotates: frozenset[str] | None


@dataclass(slots=True)
class Table:
    source: str
    kind: str  # the format, in words
    columns: list[list[str]]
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


def read_column_table(head: Sequence[str], lines: Iterable[str], source: str) -> Table:
    """Read a column file in the dialect of its `head`. Unless it marks documents, each sentence is one."""
    dialect = Dialect.guess(head)
    kind = "tab-separated columns" if dialect.separator == "\t" else "space-separated columns"
    table = Table(source, kind, [[] for _ in range(dialect.width)])
    if dialect.conllu:
        table.kind, table.names = CONLLU, CONLLU_NAMES

    scanner = Scanner(dialect, source)
    annotates, starts = None, False
    for block in scanner.feed(chain(lines, [""])):
        table.marked |= block.starts_document
        starts |= block.starts_document
        if "annotates" in block.metadata:
            annotates = declared_labels(block.metadata["annotates"])
        if "layers" in block.metadata:
            table.layers = tuple(word for word in block.metadata["layers"].split() if word.isdecimal())
        if block.rows:
            table.add(zip(*block.rows, strict=True), block.row_lines, starts, annotates)
            table.problems += block.problems
            starts = False
    if not dialect.tagged and dialect.width > 1 and 4 * len(table.problems) > len(table.lines):
        advice = "each line needs one token and its tag, and each the same number of columns"
        raise NerkitError(f"this is not a table of tags; {advice}", source, table.problems[0].line)
    if not table.marked:
        table.documents = list(_one_per_sentence(table))
    return table


def add_misc_columns(table: Table, wanted: Iterable[Column]) -> None:
    """CoNLL-U corpora keep entities in MISC, as `name=B-PER`. Such a key can be named like a column."""
    if table.kind != CONLLU:
        return
    misc = table.columns[CONLLU_NAMES.index("misc")]
    for name in (str(column).lower() for column in wanted):
        if name.isdecimal() or name in table.names:
            continue
        key = re.compile(rf"(?:^|\|){re.escape(name)}=([^|]+)", re.IGNORECASE)
        values = {cell: found[1] for cell in set(misc) if (found := key.search(cell))}
        if values:
            table.names = [*table.names, *[""] * (len(table.columns) - len(table.names)), name]
            table.columns.append([values.get(cell, OUTSIDE) for cell in misc])


def _one_per_sentence(table: Table) -> Iterator[DocumentStart]:
    for start, stop in pairwise([*table.documents, DocumentStart(len(table.edges) - 1, None)]):
        for sentence in range(start.sentence, stop.sentence):
            yield DocumentStart(sentence, start.annotates)
