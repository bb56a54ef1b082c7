"""Rows for a spreadsheet, in which users' text stays text."""

import re

# Spreadsheets pass over leading white space, and the Chinese and Japanese ones obey full-width signs.
_FORMULA = re.compile(r"(?!-\d+(?:\.\d+)?\Z)(?:\s*[=+\-@＝＋－＠]|[\t\r])")


def as_text(cell: str) -> str:
    """A cell that would be run as a formula gets an apostrophe before it. A negative number is no formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell
