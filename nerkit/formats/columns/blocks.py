"""A file with a token on each row, as blocks: gathered into one table, or into documents as they arrive."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from nerkit.documents import Document, Sentence
from nerkit.errors import NerkitError, Problem
from nerkit.formats.columns.dialect import CONLLU_NAMES
from nerkit.formats.columns.layout import find_token_column, have_language_codes, without_language_codes
from nerkit.formats.columns.table import CONLLU, Table, declared_labels
from nerkit.formats.inputs import gathered
from nerkit.formats.options import Column, ReadOptions
from nerkit.schemes import OUTSIDE

# A stream's document is cut at a sentence end past this many tokens, and a sentence at this many lines.
LONGEST = 5000
# CoNLL-U fields that count only if the user names them. Keeping them would take a fifth of the time.
_RARELY_READ = [index for index, name in enumerate(CONLLU_NAMES) if name not in ("form", "upos", "misc")]


@dataclass(slots=True)
class Block:
    """A sentence's lines, from the comments above it to the blank line below. It may have no rows."""

    first_line: int
    rows: list[list[str]] = field(default_factory=list)
    row_lines: list[int] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)  # each row as written, after any other lines above it
    rest: str = ""  # the lines below the last row
    starts_document: bool = False
    declared: dict[str, str] = field(default_factory=dict)  # `annotates` and `layers`, from comments
    problems: list[Problem] = field(default_factory=list)

    def add(self, cells: list[str], text: str, line: int) -> None:
        self.rows.append(cells)
        self.row_lines.append(line)
        self.texts.append(self.rest + text)
        self.rest = ""


@dataclass(frozen=True, slots=True)
class ColumnFile:
    table: Table  # its kind and its columns, which are still empty
    separator: str
    arrivals: Iterator[Iterable[Block]]  # the blocks that each read completes
    header: str = ""
    doubtful: bool = False  # nothing at its top shows that it is a table at all


def filled_table(file: ColumnFile, options: ReadOptions) -> Table:
    """The whole file, column by column."""
    table = file.table
    named = options.token_column or options.tag_columns or options.extra_columns
    unread = _RARELY_READ if table.kind == CONLLU and not named else []
    annotates = None
    for block in chain.from_iterable(file.arrivals):
        table.problems += block.problems
        if block.starts_document:
            table.starts.add(len(table.annotates))
        if "annotates" in block.declared:
            annotates = declared_labels(block.declared["annotates"])
        if "layers" in block.declared:
            table.layers = tuple(word for word in block.declared["layers"].split() if word.isdecimal())
        if block.rows:
            cells = list(zip(*block.rows, strict=True))
            for index in unread:
                cells[index] = ()
            table.add(cells, block.row_lines, annotates)
    if file.doubtful and 4 * len(table.problems) > len(table.lines):
        advice = "each line needs one token and its tag, and each the same number of columns"
        raise NerkitError(f"this is not a table of tags; {advice}", table.source, table.problems[0].line)
    if table.kind == CONLLU:
        _add_misc_columns(table, options.tag_columns)
    return table


def _add_misc_columns(table: Table, wanted: Iterable[Column]) -> None:
    """CoNLL-U corpora keep entities in MISC, as `name=B-PER`. Such a key can be named like a column."""
    misc = table.columns[CONLLU_NAMES.index("misc")]
    for name in (str(column).lower() for column in wanted):
        if name.isdecimal() or name in table.names:
            continue
        key = re.compile(rf"(?:^|\|){re.escape(name)}=([^|]+)", re.IGNORECASE)
        values = {cell: found[1] for cell in set(misc) if (found := key.search(cell))}
        if values:
            table.names = [*table.names, *[""] * (len(table.columns) - len(table.names)), name]
            table.columns.append([values.get(cell, OUTSIDE) for cell in misc])


def streamed_documents(
    file: ColumnFile, options: ReadOptions
) -> Iterator[list[tuple[Document, list[Block]]]]:
    """The documents that each read completes, with their blocks. Until a marker, each sentence is one."""
    held: list[Block] = []
    columns: list[int] = []  # of the tokens, then of the extra inputs
    marked, size = False, 0

    def release() -> tuple[Document, list[Block]]:
        nonlocal held, size
        blocks, held, size = held, [], 0
        sentences = [_sentence(block, columns) for block in blocks if block.rows]
        return Document(sentences, source=file.table.source), blocks

    for blocks in gathered(file.arrivals):
        columns = columns or _input_columns(file.table, blocks, options)
        whole = []
        for block in blocks:
            if block.starts_document:
                marked = True
                whole.append(release())
            held.append(block)
            size += len(block.rows) or block.rest.count("\n")
            if not marked or size >= LONGEST:
                whole.append(release())
        yield whole
    yield [release()]


def _input_columns(table: Table, blocks: Sequence[Block], options: ReadOptions) -> list[int]:
    cells = list(zip(*(row for block in blocks for row in block.rows), strict=True))
    if not cells:
        return []
    token = options.token_column or find_token_column(cells, table.names, table.ids) + 1
    return list(map(table.index, [token, *options.extra_columns]))


def _sentence(block: Block, columns: list[int]) -> Sentence:
    tokens, *extras = ([row[column] or " " for row in block.rows] for column in columns)
    if have_language_codes(tokens):
        tokens = without_language_codes(tokens)
    return Sentence(tokens, lines=block.row_lines, columns=extras)
