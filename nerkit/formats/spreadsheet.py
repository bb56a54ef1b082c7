"""Rows for a spreadsheet, in which users' text stays text."""

import csv
import io
import json
import re
from collections.abc import Iterable

# Spreadsheets pass over leading white space, and the Chinese and Japanese ones obey full-width signs.
_FORMULA = re.compile(r"(?!-\d+(?:\.\d+)?\Z)(?:\s*[=+\-@＝＋－＠]|[\t\r])")


def as_text(cell: str) -> str:
    """A cell that would be run as a formula gets an apostrophe before it. A negative number is no formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def as_cell(value: object) -> str:
    """Any value of a record, as `as_text`. What is not a string is written as JSON, and null as nothing."""
    if isinstance(value, str):
        return as_text(value)
    return "" if value is None else as_text(json.dumps(value, ensure_ascii=False))


def csv_text(rows: Iterable[Iterable[object]], delimiter: str = ",", line_end: str = "\r\n") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=line_end).writerows(rows)
    return text.getvalue()
