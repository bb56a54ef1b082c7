"""CSV and TSV as spreadsheets and data frames save them: a header, quotes, and a column of sentence ids."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Literal, NamedTuple

from nerkit.errors import NerkitError, Problem
from nerkit.formats.columns.dialect import DOCSTART, is_metadata, is_sure_row
from nerkit.formats.columns.layout import TAG_NAME, TOKEN_NAME, has_runs, holds_entities
from nerkit.formats.columns.table import Table, declared_labels
from nerkit.formats.options import ReadOptions
from nerkit.schemes import UNKNOWN, is_entity_tag

if TYPE_CHECKING:
    from _csv import Reader

_SENTENCE_NAME = re.compile(
    r"(sent|sentence|satz|phrase|句子?)[ _.-]*(#|id|idx|index|no\.?|nr|num|number|编号)?"
)
_DOCUMENT_NAME = re.compile(r"(doc|document|article)[ _.-]*(#|id|idx|index|no\.?|nr|num|number|name)?")
_ID_NAME = re.compile(r"(text|tweet|post|record|example|utterance)?[ _.-]*id")
_ANNOTATES = re.compile(r'"?# *annotates *[=:](.*?)"?[,;\t]*$')
_QUOTED = re.compile(r'"([^"]|"")*"')
_TITLE_ROWS = 10
_SAMPLE_ROWS = 300


class Sheet(NamedTuple):
    delimiter: str
    quoted: bool
    header: int = 0  # its line, or 0 if there is none

    def reader(self, lines: Iterable[str]) -> "Reader":
        quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        ended = (line + "\n" for line in lines)
        return csv.reader(ended, delimiter=self.delimiter, quoting=quoting, skipinitialspace=True)

    def cells(self, line: str) -> list[str]:
        return [cell.strip() for cell in next(self.reader([line[:10_000]]))]


def find_sheet(head: Sequence[str], options: ReadOptions) -> Sheet | None:
    """How to read a file that begins with these lines, if it is a sheet and not plain columns."""
    filled = list(filter(is_sure_row, head[:_SAMPLE_ROWS]))
    for delimiter in "\t,;| ":
        if 2 * sum(delimiter in line[1:] for line in filled) <= len(filled):
            continue
        sheet = Sheet(delimiter, delimiter in ",;" or (delimiter == "\t" and _has_quotes(head)))
        rows = list(map(sheet.cells, head[:_SAMPLE_ROWS]))
        if header := _named_header(rows, options):
            return sheet._replace(header=header)
        # Without a usual header, it is a sheet if most rows hold a tag and plain columns cannot explain it.
        has_tag = {line: any(map(is_entity_tag, row)) for line, row in enumerate(rows, 1) if any(row[1:])}
        unlike_columns = sheet.quoted or delimiter == "|" or (delimiter == "\t" and _has_only_ids(head))
        if unlike_columns and 2 * sum(has_tag.values()) > len(filled):
            first = min(has_tag)
            return sheet._replace(header=0 if has_tag[first] or UNKNOWN in rows[first - 1] else first)
        if delimiter == "\t":
            break
    return None


def _has_only_ids(lines: Sequence[str]) -> bool:
    """Whether tab-separated rows start with a sentence's number and a token, and no blank lines part them."""
    rows = [line.split("\t") for line in "\n".join(lines).strip("\n").split("\n")]
    if any(len(row) < 3 for row in rows):
        return False
    ids, tokens = [row[0] for row in rows], [row[1] for row in rows]
    numbered = all(any(map(str.isdigit, one)) for one in set(ids) if one)
    return numbered and has_runs(ids) and not holds_entities(tokens)


def _has_quotes(lines: Sequence[str]) -> bool:
    """In CoNLL files `"` and `"so"` are tokens, so quotes count only where nothing else explains them."""
    cells = [cell for line in lines if '"' in line for cell in line.split("\t") if '"' in cell]
    telling = any('""' in cell[1:-1] for cell in cells) or 2 * len(cells) > len(lines) > 3
    return telling and all(map(_QUOTED.fullmatch, cells))


def _named_header(rows: Sequence[list[str]], options: ReadOptions) -> int:
    """The line that names the columns as usual or as the user did, if only titles are above it."""
    given = {str(column).lower() for column in (options.token_column or 1, *options.tag_columns)}
    given = {name for name in given if not name.isdecimal()}
    widest = max(sum(map(bool, row)) for row in rows[_TITLE_ROWS // 2 :] or rows)
    for line, row in enumerate(rows[:_TITLE_ROWS], 1):
        names = [cell.lower() for cell in row]
        usual = any(map(TOKEN_NAME.fullmatch, names)) and any(map(TAG_NAME.fullmatch, names))
        if any(map(is_entity_tag, row)):
            break
        if (usual or (given and given <= set(names))) and names[0] != "#":
            return line
        if any(row) and sum(map(bool, row)) == widest and not row[0].startswith("#"):
            break
    return 0


def read_sheet(lines: list[str], sheet: Sheet, source: str) -> Table:
    """A sentence ends where its id changes, and at an empty row unless the header names sentence ids."""
    names = [cell.lower() for cell in sheet.cells(lines[sheet.header - 1])] if sheet.header else []
    sample = [sheet.cells(line) for line in lines[sheet.header :][:_SAMPLE_ROWS] if is_sure_row(line)]
    width = len(names) or max(map(len, sample), default=1)
    table = Table(source, "CSV" if sheet.delimiter in ",;" else "columns", [[] for _ in range(width)], names)
    for number, title in enumerate(lines[: sheet.header][:-1], 1):
        if any(sheet.cells(title)) and not _ANNOTATES.match(title):
            message = f"{title[:60]!r} is skipped"
            table.problems.append(Problem("line above the header", message, source, number))
    declared = next(filter(None, map(_ANNOTATES.match, lines[:_TITLE_ROWS])), None)
    annotates = declared_labels(declared[1]) if declared else None

    sentence_id, document_id = _id_column(names, _SENTENCE_NAME), _id_column(names, _DOCUMENT_NAME)
    empty_rows_part = sentence_id is None
    if sentence_id is None and width > 2:
        sentence_id = _likely_id_column(names, [row for row in sample if any(row)], document_id)
    table.ids = [column for column in (sentence_id, document_id) if column is not None]
    latest = dict.fromkeys(table.ids, "")
    rows: list[list[str]] = []
    numbers: list[int] = []
    starts_document = True

    def end_sentence() -> None:
        nonlocal starts_document
        if rows:
            table.add(zip(*rows, strict=True), numbers, starts_document, annotates)
            starts_document = document_id is None and not table.marked
            rows.clear()
            numbers.clear()

    for number, row in _rows(lines, sheet, width, source):
        if DOCSTART in row:
            end_sentence()
            starts_document = table.marked = True
        elif any(row):
            for column, last in latest.items():
                if row[column] != last and row[column]:
                    end_sentence()
                    latest[column] = row[column]
                    starts_document |= column == document_id
            rows.append(row)
            numbers.append(number)
        elif empty_rows_part:
            end_sentence()
    end_sentence()
    for cells in table.columns:
        _trim(cells)
    return table


def _trim(cells: list[str]) -> None:
    """Take the spaces from around each cell, unless they are all of it."""
    if padded := {cell: bare for cell in set(cells) if (bare := cell.strip(" ")) and bare != cell}:
        cells[:] = map(padded.get, cells, cells)


def _rows(lines: list[str], sheet: Sheet, width: int, source: str) -> Iterator[tuple[int, list[str]]]:
    """The rows below the header with their lines, without comments or the headers of joined files."""
    header = lines[sheet.header - 1] if sheet.header else None
    reader = sheet.reader(islice(lines, sheet.header, None))
    number = sheet.header + 1
    with suppress(csv.Error):  # a cell of more than 128 KB, which is an open quote too
        for row in reader:
            line, following = lines[number - 1], sheet.header + reader.line_num + 1
            if following > number + 1 and len(row) < width:
                break
            if line != header and not (line[:1] == "#" and is_metadata(line)):
                if len(row) > width and any(row[width:]) and DOCSTART not in row:
                    advice = f"put quotes around a cell that holds {sheet.delimiter!r}"
                    raise NerkitError(f"this row has {len(row)} cells, not {width}; {advice}", source, number)
                yield number, row if len(row) == width else (row + [""] * width)[:width]
            number = following
    if number <= len(lines):
        raise NerkitError('a quote opens in this row and does not close; write " as """"', source, number)


def _id_column(names: Sequence[str], pattern: re.Pattern[str]) -> int | None:
    return next((index for index, name in enumerate(names) if pattern.fullmatch(name)), None)


def _likely_id_column(names: Sequence[str], rows: Sequence[list[str]], document_id: int | None) -> int | None:
    """A column of runs that is the first, or has a name like `id`."""
    called = (index for index, name in enumerate(names) if _ID_NAME.fullmatch(name))
    for index in (0, *called):
        if index != document_id and has_runs([row[index] for row in rows if index < len(row)]):
            return index
    return None
