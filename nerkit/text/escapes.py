"""Escapes that text keeps from HTML or from a program's strings, read as what they stand for.

Lengths never change, so offsets hold.
"""

import html
import re

from nerkit.text.shapes import MODIFIER, SMALL, shape

_HTML = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,8}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")
# Before a small letter it may be part of a path, as in `C:\new`.
_BACKSLASHED = re.compile(r"\\(?<!\\\\)[nrt](?:\\[nrt]){0,15}+(?=[^\W_a-z])")


def blanked(text: str) -> str:
    """With white space in place of its escapes."""
    if "\\" in text:
        text = _BACKSLASHED.sub(_blanked_backslashes, text)
    return _HTML.sub(_blanked_html, text) if "&" in text else text


def escaped_shape(text: str) -> str:
    """Like `shape`. An escaped letter is part of its word, and any other escape is one atom."""
    shapes, end = shape(text), 0
    parts: list[str] = []
    for escape in _HTML.finditer(text) if "&" in text else ():
        if len(kind := shape(html.unescape(escape[0]))) == 1:
            parts += (
                shapes[end : escape.start()],
                kind.ljust(len(escape[0]), SMALL if kind.isalpha() else MODIFIER),
            )
            end = escape.end()
    return "".join([*parts, shapes[end:]])


def unescaped(word: str) -> str:
    return _HTML.sub(lambda escape: html.unescape(escape[0]), word)


def _blanked_backslashes(escapes: re.Match[str]) -> str:
    return escapes[0].replace("\\n", " \n").replace("\\t", " \t").replace("\\r", "  ")


def _blanked_html(escape: re.Match[str]) -> str:
    """Padded with no-break spaces, which make no gap between cells."""
    character = html.unescape(escape[0])
    return character.ljust(len(escape[0]), "\xa0") if character.isspace() else escape[0]
