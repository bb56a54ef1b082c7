"""A file of any format as a stream of documents to be tagged."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from nerkit.formats.columns.blocks import LONGEST, Block, ColumnFile, streamed_documents
from nerkit.formats.columns.sheets import column_file
from nerkit.formats.columns.text_tables import TextTable, find_table, row_inputs
from nerkit.formats.detection import FORMAT_OF_SUFFIX, FORMATS, detect
from nerkit.formats.inputs import Input, gathered
from nerkit.formats.json.records import Record, parse_records
from nerkit.formats.lines import TextFile, suffix_of
from nerkit.formats.options import DEFAULTS, Column, ReadOptions, check_choice
from nerkit.formats.prose import UNITS, text_inputs, unwrapped_inputs
from nerkit.formats.wrapping import wrap_width

_LINE_END = re.compile("[\n\r]")
_TWO_LINES = re.compile(r"[\n\r]+[^\n\r]+[\n\r]")
_WHOLE_SENTENCE = re.compile(r"^(?!#|[ \t]*-DOCSTART-).*\S.*\n[ \t\r]*\n", re.MULTILINE)


class Stream(NamedTuple):
    """A file that is to be tagged. Only its top has been read so far."""

    file: TextFile
    format: str  # one of `FORMATS`
    batches: Iterator[list[Input]]  # whatever has arrived, so that no answer waits for more input
    reading: str = ""  # how it is read, in words, unless that is a line at a time or goes without saying
    columns: ColumnFile | None = None  # for "conll"
    table: TextTable | None = None  # for "csv"


def read_stream(
    path: str | Path, options: ReadOptions = DEFAULTS, format: str | None = None, unit: str | None = None
) -> Stream:
    """A file's documents without their labels, in flat memory.

    Without `format`, its name and its first lines decide, though a `unit` says that it is no table. Without
    `unit`, text is a document to a line unless it is hard-wrapped.
    """
    check_choice("input format", format, FORMATS)
    check_choice("unit", unit, UNITS)
    file, suffix = TextFile(path, options.encoding), suffix_of(path)
    named = FORMAT_OF_SUFFIX.get(suffix)
    is_plain = format is not None or (named in ("conll", "jsonl") and suffix != ".json")
    if format is None and unit and options.text_column is None:
        format = "text" if named in (None, "csv") else named
    format = format or detect(file.head(_LINE_END.search, cut=False), suffix, options)

    columns = table = None
    arrivals: Iterable[Iterable[Input]]
    if format == "conll":
        columns = column_file(file, file.head(_WHOLE_SENTENCE.search), options, LONGEST)
        arrivals, reading = _token_inputs(columns, options), "" if is_plain else "CoNLL, a token to a row"
    elif format == "jsonl":
        arrivals, reading = _record_inputs(file, options), "" if is_plain else "JSON records"
    elif format == "csv":
        table = find_table(file.head(_TWO_LINES.search, cut=False), options.text_column, file.source)
        arrivals, reading = row_inputs(file, table), table.in_words()
    elif format == "html":
        from nerkit.formats.web_pages import page_inputs

        arrivals, reading = page_inputs(file, unit), "" if is_plain else "HTML, by its visible text"
    elif not unit and (width := wrap_width(file.head(_LINE_END.search))):
        arrivals, reading = unwrapped_inputs(file, width), "wrapped prose, a document for each paragraph"
    else:
        arrivals, reading = text_inputs(file, unit or "line"), ""
    return Stream(file, format, gathered(arrivals), reading, columns, table)


def _token_inputs(columns: ColumnFile, options: ReadOptions) -> Iterator[Iterable[Input]]:
    for whole in streamed_documents(columns, options):
        yield (
            Input(document, document.source, _first_row(blocks), blocks=blocks)
            for document, blocks in whole
            if blocks
        )


def _first_row(blocks: Sequence[Block]) -> int:
    return next((block.row_lines[0] for block in blocks if block.rows), blocks[0].first_line)


def _record_inputs(file: TextFile, options: ReadOptions) -> Iterator[Iterable[Input]]:
    key = options.text_column or options.token_column
    for records in parse_records(file.chunks(), file.source):
        yield (_record_input(record, key) for record in records)


def _record_input(record: Record, key: Column | None) -> Input:
    fields, source, line = record
    text_key = record.text_key(key)
    if not text_key and fields.get(str(key or "text"), "") is None and not record.token_key(key):
        return Input("", source, line, fields, str(key or "text"))  # as data frames write a missing text
    return Input(record.content(key), source, line, fields, text_key)
