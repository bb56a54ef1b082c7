"""CSV and TSV as spreadsheets and data frames save them: a header, quotes, and a column of sentence ids."""

import re
from collections.abc import Iterable, Iterator, Sequence

from nerkit.errors import Problem
from nerkit.formats.columns.blocks import Block, ColumnFile
from nerkit.formats.columns.delimited import Delimited, Row, open_quote, sniff
from nerkit.formats.columns.dialect import DOCSTART, is_metadata, is_sure_row
from nerkit.formats.columns.layout import TAG_NAME, TOKEN_NAME, has_runs, holds_entities
from nerkit.formats.columns.scanner import scan_columns
from nerkit.formats.columns.table import Table
from nerkit.formats.lines import TextFile
from nerkit.formats.options import ReadOptions
from nerkit.schemes import OUTSIDE, UNKNOWN, is_entity_tag

_SENTENCE_NAME = re.compile(
    r"(sent|sentence|satz|phrase|句子?)[ _.-]*(#|id|idx|index|no\.?|nr|num|number|编号)?"
)
_DOCUMENT_NAME = re.compile(r"(doc|document|article)[ _.-]*(#|id|idx|index|no\.?|nr|num|number|name)?")
_ID_NAME = re.compile(r"(text|tweet|post|record|example|utterance)?[ _.-]*id")
_ANNOTATES = re.compile(r'"?# *annotates *[=:](.*?)"?[,;\t]*$')
_DOCUMENT_COMMENT = re.compile(r"# *(newdoc\b|(\w+:)?document_id *=)")
_TITLE_ROWS = 10
_SAMPLE_ROWS = 300


def column_file(file: TextFile, head: list[str], options: ReadOptions, longest: int = 0) -> ColumnFile:
    """A file with a token on each row, as a sheet or else as plain columns."""
    sheet = find_sheet(head, options)
    return scan_sheet(file, head, *sheet, longest) if sheet else scan_columns(file, head, longest)


def find_sheet(head: Sequence[str], options: ReadOptions) -> tuple[Delimited, int] | None:
    """The form of a sheet that begins so, and the line of its header or 0. None for plain columns."""
    filled = list(filter(is_sure_row, head))
    for form in sniff(filled):
        rows = list(map(form.cells, head[:_SAMPLE_ROWS]))
        if header := _named_header(rows, options):
            return form, header
        # Without a usual header, it is a sheet if most rows hold a tag and plain columns cannot explain it.
        has_tag = {line: any(map(is_entity_tag, row)) for line, row in enumerate(rows, 1) if any(row[1:])}
        unlike_columns = form.quoted or form.delimiter == "|" or _has_only_ids(head)
        if unlike_columns and 2 * sum(has_tag.values()) > sum(map(is_sure_row, head[:_SAMPLE_ROWS])):
            first = min(has_tag)
            return form, 0 if has_tag[first] or UNKNOWN in rows[first - 1] else first
    return None


def _has_only_ids(lines: Sequence[str]) -> bool:
    """Whether tab-separated rows start with a sentence's number and a token, and no blank lines part them."""
    rows = [line.split("\t") for line in "\n".join(lines).strip("\n").split("\n")]
    if any(len(row) < 3 for row in rows):
        return False
    ids, tokens = [row[0] for row in rows], [row[1] for row in rows]
    numbered = all(any(map(str.isdigit, one)) for one in set(ids) if one)
    return numbered and has_runs(ids) and not holds_entities(tokens)


def _named_header(rows: Sequence[list[str]], options: ReadOptions) -> int:
    """The line that names the columns as usual or as the user did, if only titles are above it."""
    given = {str(column).lower() for column in (options.token_column or 1, *options.tag_columns)}
    given = {name for name in given if not name.isdecimal()}
    widest = max(sum(map(bool, row)) for row in rows[_TITLE_ROWS // 2 :] or rows)
    for line, row in enumerate(rows[:_TITLE_ROWS], 1):
        names = [cell.lower() for cell in row]
        usual = any(map(TOKEN_NAME.fullmatch, names)) and (
            any(map(TAG_NAME.fullmatch, names)) or _stands_over_tags(row, rows[line:])
        )
        if any(map(is_entity_tag, row)):
            break
        if (usual or (given and given <= set(names))) and names[0] != "#":
            return line
        if any(row) and sum(map(bool, row)) == widest and not row[0].startswith("#"):
            break
    return 0


def _stands_over_tags(row: Sequence[str], below: Sequence[list[str]]) -> bool:
    """Whether one of its cells heads a column of tags with prefixes."""
    columns = zip(*(cells for cells in below if len(cells) == len(row) > 1 and any(cells)), strict=True)
    tags = [list(filter(is_entity_tag, cells)) for cells in columns]
    filled = sum(any(map(str.isalnum, "".join(cells))) and cells[0][:1] != "#" for cells in below)
    return any(len(own) >= 0.9 * filled and set(own) - {OUTSIDE} for own in tags)


def scan_sheet(file: TextFile, head: Sequence[str], form: Delimited, top: int, longest: int) -> ColumnFile:
    """A sentence ends where its id changes, and at an empty row unless the header names sentence ids."""
    header = head[top - 1] if top else ""
    names = [cell.lower() for cell in form.cells(header)]
    sample = [form.cells(line) for line in head[top:][:_SAMPLE_ROWS] if is_sure_row(line)]
    width = len(names) or max(map(len, sample), default=1)
    table = Table(
        file.source, "CSV" if form.delimiter in ",;" else "columns", [[] for _ in range(width)], names
    )
    sentence_id, document_id = _id_column(names, _SENTENCE_NAME), _id_column(names, _DOCUMENT_NAME)
    empty_rows_part = sentence_id is None
    if sentence_id is None and width > 2:
        sentence_id = _likely_id_column(names, [row for row in sample if any(row)], document_id)
    table.ids = [column for column in (sentence_id, document_id) if column is not None]
    latest = dict.fromkeys(table.ids, "")
    misc = names.index("misc") if "misc" in names else None  # HIPE marks the ends of sentences there
    block = Block(1)

    def blocks(rows: Iterable[Row]) -> Iterator[Block]:
        nonlocal block
        for number, text, cells in rows:
            if number <= top or text == header != "" or (text[:1] == "#" and is_metadata(text)):
                if declared := _ANNOTATES.match(text):
                    block.declared["annotates"] = declared[1]
                elif _DOCUMENT_COMMENT.match(text):
                    yield block
                    block = Block(number, starts_document=True)
                elif number < top and any(map(str.strip, cells)):
                    message = f"{text[:60]!r} is skipped"
                    block.problems.append(Problem("line above the header", message, file.source, number))
                block.rest += text + "\n"
            elif DOCSTART in cells or not any(cells):
                block.rest += text + "\n"
                if DOCSTART in cells or empty_rows_part:
                    yield block
                    block = Block(number + 1, starts_document=DOCSTART in cells)
            else:
                if len(cells) != width:
                    if "\n" in text and len(cells) < width:
                        raise open_quote(file.source, number)
                    cells = form.fitted(cells, width, file.source, number)
                changed = [column for column, last in latest.items() if cells[column] not in (last, "")]
                if changed or 0 < longest <= len(block.rows):
                    latest.update((column, cells[column]) for column in changed)
                    yield block
                    block = Block(number, starts_document=document_id in changed)
                block.add([cell.strip(" ") or cell for cell in cells] if " " in text else cells, text, number)
                if misc is not None and "EndOfSentence" in cells[misc]:
                    yield block
                    block = Block(number + 1)

    def arrivals() -> Iterator[Iterable[Block]]:
        yield from map(blocks, form.rows(file.rows(), file.source))
        yield [block]

    return ColumnFile(table, form.delimiter, arrivals(), header)


def _id_column(names: Sequence[str], pattern: re.Pattern[str]) -> int | None:
    return next((index for index, name in enumerate(names) if pattern.fullmatch(name)), None)


def _likely_id_column(names: Sequence[str], rows: Sequence[list[str]], document_id: int | None) -> int | None:
    """A column of runs that is the first, or has a name like `id`."""
    called = (index for index, name in enumerate(names) if _ID_NAME.fullmatch(name))
    for index in (0, *called):
        if index != document_id and has_runs([row[index] for row in rows if index < len(row)]):
            return index
    return None
