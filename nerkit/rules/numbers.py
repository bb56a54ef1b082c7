"""The built-in rules for dates, times, money and percentages."""

import re
from collections.abc import Iterator
from functools import cache
from types import ModuleType

from nerkit.rules import chinese, english
from nerkit.rules.search_text import fold
from nerkit.text.ranges import HAN

LABELS = ("MONEY", "PERCENT", "TIME", "DATE")  # at each place, tried in this order
_CLAUSE_COMMA = re.compile(r"，(?!\d{3}(?!\d))")  # folded, it would join the numbers around it
_HAN = re.compile(f"[{HAN}]")


@cache
def _pattern(language: ModuleType) -> re.Pattern[str]:
    """A group for each label, between what the language asks of every expression's `START` and `END`."""
    groups = "|".join(f"({'|'.join(language.FORMS[label])})" for label in LABELS)
    # With ASCII classes, a word ends where Chinese begins.
    return re.compile(f"{language.START}(?:{groups}){language.END}", re.ASCII | re.IGNORECASE)


def find(written: str, first_rule: int) -> Iterator[tuple[int, int, int]]:
    """The start, end and rule of each expression in a `SearchText`. The two languages' may overlap."""
    text = fold(_CLAUSE_COMMA.sub("、", written))
    for language in [english, chinese] if _HAN.search(text) else [english]:
        for match in _pattern(language).finditer(text):
            assert match.lastindex
            yield *match.span(), first_rule + match.lastindex - 1
