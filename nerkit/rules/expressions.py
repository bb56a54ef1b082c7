"""Users' regular expressions."""

import re
from collections.abc import Iterator

from nerkit.errors import NerkitError
from nerkit.rules.search_text import FOLDED, Matches, SearchText

SECONDS_PER_SENTENCE = 5
_LETTER, _DIGIT, _EITHER = "[A-Za-z]", "[0-9]", "[A-Za-z0-9]"
# Letters and digits part where they meet, but for a short code such as `5mg` or `B12`.
_INSIDE = [
    f"(?<={_LETTER}){_LETTER}",
    f"(?<={_DIGIT}){_DIGIT}",
    f"(?<=(?<!{_EITHER}){_DIGIT}{{1,3}}){_LETTER}{{1,2}}(?!{_EITHER})",
    f"(?<=(?<!{_EITHER}){_LETTER}{{1,2}}){_DIGIT}{{1,3}}(?!{_EITHER})",
]
_NOT_IN_WORD = f"(?!(?<={_EITHER})(?:{'|'.join(_INSIDE)}))"


class Expression:
    def __init__(self, pattern: str, rule: int, source: str, line: int) -> None:
        import regex  # slow to import, and most runs have no use for it

        self.rule, self.source, self.line = rule, source, line
        try:
            if regex.compile(pattern).fullmatch("", timeout=SECONDS_PER_SENTENCE):
                raise NerkitError(
                    "this regular expression matches empty text; make it need a character", source, line
                )
            # With the guards, `Mon|Monday` goes on to its second choice in "Monday".
            self.written, self.folded = (
                regex.compile(f"{_NOT_IN_WORD}(?:{form}){_NOT_IN_WORD}") for form in (pattern, _fold(pattern))
            )
        except (regex.error, RecursionError, OverflowError) as error:
            raise NerkitError(f"this regular expression is not valid: {error}", source, line) from None

    def find(self, searched: SearchText) -> Matches:
        try:
            return Matches.of(self._find(searched))
        except TimeoutError:
            message = f"this pattern ran for {SECONDS_PER_SENTENCE} s on one sentence; simplify its repeats"
            raise NerkitError(message, self.source, self.line) from None

    def _find(self, searched: SearchText) -> Iterator[tuple[int, int, int]]:
        # The text as written is searched too, for patterns that name full-width forms by code or by class.
        for start, folded, written in searched.lines():
            for line, pattern in {written: self.written, folded: self.folded}.items():
                for match in pattern.finditer(line, timeout=SECONDS_PER_SENTENCE):
                    yield start + match.start(), start + match.end(), self.rule


def _fold(pattern: str) -> str:
    """`fold` for a pattern, in which a full-width bracket or dot was never an operator."""
    return re.sub(r"\\?(.)", lambda m: re.escape(FOLDED[m[1]]) if m[1] in FOLDED else m[0], pattern)
