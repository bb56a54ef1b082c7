"""JSON records with their lines, and where the tools that write them keep text and tokens."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from nerkit.errors import NerkitError, Problem
from nerkit.formats.options import Column

_TOKEN_KEYS = ("tokens", "words", "token", "chars", "sentence", "text")
_TEXT_KEYS = ("text", "content", "sentence", "data")

# An object, a list of them, or spaCy's `["text", {...}]`. A row like `{ O` or `[ -LRB- O` is none of these.
_OPENING = re.compile(
    r"""\s* (\[\s*)? (
        \{ \s* ( ["'][^"'\s][^\t\n]*["'] \s* : | \} \s* $ )
      | \[ \s* ( "[^\t\n]*", | "[^\t\n]{1000} | \] \s* $ )
    )""",
    re.VERBOSE,
)
_LIST_OF_RECORDS = re.compile(r"\[(?=\s*[\[{\]])")
_COMMENTS = re.compile(r"\A(\s*(# |//|```).*\n)+")
_BETWEEN = re.compile(r"[\s,\ufeff]*")
_decoder = json.JSONDecoder(strict=False)


class Record(NamedTuple):
    fields: dict[str, Any]
    source: str
    line: int

    def error(self, message: str) -> NerkitError:
        return NerkitError(message, self.source, self.line)

    def problem(self, kind: str, message: str) -> Problem:
        return Problem(kind, message, self.source, self.line)

    def text(self, key: Column | None = None) -> str | None:
        """The record's text. Label Studio keeps it in `data`, under any name."""
        data = self.fields.get("data")
        for fields in (self.fields, data) if isinstance(data, dict) else (self.fields,):
            for name in _TEXT_KEYS if key is None else (str(key),):
                if isinstance(text := fields.get(name), str):
                    return text
        texts = [text for text in data.values() if isinstance(text, str)] if isinstance(data, dict) else []
        return texts[0] if len(texts) == 1 and key is None else None

    def token_key(self, key: Column | None = None) -> str | None:
        """The key of the record's list of tokens, if it has one."""
        for name in _TOKEN_KEYS if key is None else (str(key),):
            tokens = self.fields.get(name)
            if isinstance(tokens, list) and {str}.issuperset(map(type, tokens)):
                return name
        return None

    def lacks_text(self) -> NerkitError:
        keys = ", ".join(map(repr, list(self.fields)[:10])) or "none"
        return self.error(
            f'this record has no "text" string or "tokens" list (its keys: {keys}); '
            "add one, or name the key with --token-column"
        )


def looks_like_json(head: str) -> bool:
    """A comment above JSON does not make it a column file. It is refused as bad JSON."""
    return _OPENING.match(_COMMENTS.sub("", head)) is not None


def parse_line(text: str, source: str, line: int) -> Record:
    """One line of JSONL."""
    value, end = _decode(text, _skip(text, 0), source, line)
    if _skip(text, end) < len(text):
        raise NerkitError(
            f"there is more after the record, at column {end + 1}; put one on each line", source, line
        )
    return _as_record(value, source, line)


def parse_records(text: str, source: str) -> Iterator[Record]:
    """The records of a whole file: JSONL, indented objects, or a list of them."""
    position, counted, line, in_list = 0, 0, 1, False
    while (position := _skip(text, position)) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        if text[position] == "]" if in_list else _LIST_OF_RECORDS.match(text, position):
            position, in_list = position + 1, not in_list
        else:
            value, position = _decode(text, position, source, line)
            yield _as_record(value, source, line)
    if in_list:
        raise NerkitError("the list of records is never closed; is the file cut short?", source, line)


def _skip(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    return between.end() if between else position


def _decode(text: str, position: int, source: str, line: int) -> tuple[Any, int]:
    try:
        return _decoder.raw_decode(text, position)
    except json.JSONDecodeError as error:
        below = text.count("\n", position, error.pos)
        where = f"line {line + below}, column {error.colno}" if below else f"column {error.colno}"
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise NerkitError(f"this record is not valid JSON: {cause} at {where}", source, line) from None
    except (RecursionError, ValueError):
        raise NerkitError("this record nests too deeply, or has too long a number", source, line) from None


def _as_record(value: object, source: str, line: int) -> Record:
    match value:
        case dict():
            return Record(value, source, line)
        case [str(text), dict(fields)]:
            return Record({"text": text, **fields}, source, line)
    raise NerkitError('this is not a record; each is an object like {"text": "..."}', source, line)
