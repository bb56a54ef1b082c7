"""CSV and TSV as spreadsheets and data frames save them: a header, quotes, and a column of sentence ids."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Literal, NamedTuple

from nerkit.errors import NerkitError, Problem
from nerkit.formats.layout import TAG_NAME, TOKEN_NAME
from nerkit.formats.options import ReadOptions
from nerkit.formats.table import Table, declared_labels
from nerkit.schemes import is_entity_tag

_SENTENCE_NAME = re.compile(
    r"(sent|sentence|satz|phrase|句子?)[ _.-]*(#|id|idx|index|no\.?|nr|num|number|编号)?"
)
_DOCUMENT_NAME = re.compile(r"(doc|document|article)[ _.-]*(#|id|idx|index|no\.?|nr|num|number|name)?")
_ANNOTATES = re.compile(r'"?# *annotates *=(.*?)"?[,;\t]*$')
_QUOTED = re.compile(r'(^|\t)"([^"\t]|"")+"(\t|$)')
_TITLE_ROWS = 10


class Sheet(NamedTuple):
    delimiter: str
    quoted: bool
    header: int | None  # its index among the lines


def find_sheet(head: Sequence[str], options: ReadOptions) -> Sheet | None:
    """How to read a file that begins with these lines, if it is a sheet and not plain columns."""
    named = {str(column).lower() for column in (options.token_column, *options.tag_columns)} - {"none"}
    named = {name for name in named if not name.isdecimal()}
    filled = [line for line in head[:200] if line.strip() and not line.startswith("#")]
    for delimiter in "\t,;| ":
        if 2 * sum(delimiter in line for line in filled) <= len(filled):
            continue
        # A lone `"` is a token in CoNLL files, so quotes count only where nothing else explains them.
        quoted = delimiter in ",;" or (
            any(map(_QUOTED.search, head)) and not any('"' in line.split("\t") for line in head)
        )
        sheet = Sheet(delimiter, quoted, None)
        rows = [_cells(line, sheet) for line in head[:200]]
        for index, row in enumerate(rows[:_TITLE_ROWS]):
            names = [cell.strip().lower() for cell in row]
            if any(map(TOKEN_NAME.fullmatch, names)) and any(map(TAG_NAME.fullmatch, names)):
                return sheet._replace(header=index)
            if named and named <= set(names) and not head[index].startswith("#"):
                return sheet._replace(header=index)
            if any(map(is_entity_tag, row[1:])) or (
                delimiter in "\t " and len(row) > 1 and row[-1] and row[0][:1] != "#" and index
            ):
                break
        tagged = [
            any(is_entity_tag(cell.strip()) for cell in row) for row in rows if len(row) > 1 and any(row)
        ]
        if (quoted or delimiter == "|") and 2 * sum(tagged) > len(filled):
            first = next(index for index, row in enumerate(rows) if len(row) > 1 and any(row))
            return sheet._replace(header=None if tagged[0] else first)
    return None


def _reader(lines: Iterable[str], sheet: Sheet) -> Iterator[tuple[int, list[str]]]:
    """Rows with the number of their first line."""
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if sheet.quoted else csv.QUOTE_NONE
    rows = csv.reader(
        (line + "\n" for line in lines), delimiter=sheet.delimiter, quoting=quoting, skipinitialspace=True
    )
    line = 1
    for row in rows:
        yield line, row
        line = rows.line_num + 1


def _cells(line: str, sheet: Sheet) -> list[str]:
    return next(_reader([line[:10_000]], sheet))[1]


def read_sheet(lines: list[str], sheet: Sheet, source: str) -> Table:
    """A sentence ends where its id changes or, with no ids, at an empty row. An id may be given just once."""
    above = 0 if sheet.header is None else sheet.header + 1
    names = [cell.strip().lower() for cell in _cells(lines[above - 1], sheet)] if above else []
    declared = next(filter(None, map(_ANNOTATES.match, lines[:_TITLE_ROWS])), None)
    annotates = declared_labels(declared[1]) if declared else None
    width = len(names) or max(len(_cells(line, sheet)) for line in lines[:_TITLE_ROWS])
    table = Table(source, "CSV" if sheet.delimiter in ",;" else "columns", [[] for _ in range(width)], names)
    for number, title in enumerate(lines[: max(above - 1, 0)], 1):
        if title.strip(sheet.delimiter + " ") and not _ANNOTATES.match(title):
            table.problems.append(
                Problem("line above the header", f"{title[:60]!r} is skipped", source, number)
            )

    rows = _rows(lines, sheet, above, width, source)
    sample = list(islice(rows, 2000))
    sentence_column = _id_column(names, _SENTENCE_NAME)
    if sentence_column is None and width > 2 and _has_runs([row[0] for _, row in sample if any(row)]):
        sentence_column = 0
    document_column = _id_column(names, _DOCUMENT_NAME)
    table.ids = [column for column in (sentence_column, document_column) if column is not None]

    sentence: list[list[str]] = []
    numbers: list[int] = []
    ids = dict.fromkeys(table.ids, "")
    starts_document = True
    for number, row in [*sample, *rows, (0, [])]:
        blank = not any(row)
        changed = (
            [] if blank else [column for column, last in ids.items() if row[column] and row[column] != last]
        )
        if sentence and (changed or not number or (blank and sentence_column is None)):
            table.add(zip(*sentence, strict=True), numbers, starts_document, annotates)
            sentence, numbers = [], []
            starts_document = document_column is None
        for column in changed:
            ids[column] = row[column]
            starts_document |= column == document_column
        if not blank:
            sentence.append(row)
            numbers.append(number)
    return table


def _rows(
    lines: list[str], sheet: Sheet, above: int, width: int, source: str
) -> Iterator[tuple[int, list[str]]]:
    header = _cells(lines[above - 1], sheet) if above else None
    number = above
    try:
        for line, row in _reader(islice(lines, above, None), sheet):
            number = above + line
            if row == header or (len(row) == 1 and row[0].startswith(("# ", "-DOCSTART-"))):
                continue  # joined files repeat their header
            if any(row[width:]):
                found = f"this row has {len(row)} cells, not {width}"
                raise NerkitError(
                    f"{found}; put quotes around a cell that holds {sheet.delimiter!r}", source, number
                )
            yield number, row if len(row) == width else (row + [""] * width)[:width]
    except csv.Error:
        raise NerkitError(
            'a quote below this line is never closed; write " as """"', source, number
        ) from None


def _id_column(names: Sequence[str], pattern: re.Pattern[str]) -> int | None:
    return next((index for index, name in enumerate(names) if pattern.fullmatch(name)), None)


def _has_runs(cells: Sequence[str]) -> bool:
    """Whether most cells are empty or repeat the one above, as sentence ids do."""
    repeats = sum(not cell or cell == above for above, cell in pairwise(cells))
    return 2 * repeats >= len(cells) and not all(map(is_entity_tag, cells))
