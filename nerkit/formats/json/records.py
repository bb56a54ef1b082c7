"""JSON records with their lines, and where the tools that write them keep text and tokens."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from nerkit.documents import Document, Sentence
from nerkit.errors import NerkitError, Problem
from nerkit.formats.lines import LONGEST_TEXT, check_length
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
_VALUE_START = re.compile(r"[^\s,\ufeff]")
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
        if name := self.text_key(key):
            return self.fields[name]
        if not isinstance(data := self.fields.get("data"), dict):
            return None
        texts = {name: text for name, text in data.items() if isinstance(text, str)}
        if name := self._replace(fields=texts).text_key(key):
            return texts[name]
        return next(iter(texts.values())) if len(texts) == 1 and key is None else None

    def text_key(self, key: Column | None = None) -> str | None:
        for name in _TEXT_KEYS if key is None else (str(key),):
            if isinstance(self.fields.get(name), str):
                return name
        return None

    def token_key(self, key: Column | None = None) -> str | None:
        """The key of the record's list of tokens, if it has one."""
        for name in _TOKEN_KEYS if key is None else (str(key),):
            tokens = self.fields.get(name)
            if isinstance(tokens, list) and {str}.issuperset(map(type, tokens)):
                return name
        return None

    def content(self, key: Column | None = None) -> str | Document:
        """What there is to tag: its text, or else its tokens as one sentence."""
        if (text := self.text(key)) is not None:
            return text
        if not (name := self.token_key(key)):
            raise self.lacks_text("--text-column", key)
        tokens = [token or " " for token in self.fields[name]]
        return Document([Sentence(tokens)] if tokens else [])

    def lacks_text(self, option: str = "--token-column", key: Column | None = None) -> NerkitError:
        keys = ", ".join(map(repr, list(self.fields)[:10])) or "none"
        wanted = '"text" string or "tokens" list' if key is None else f'string "{key}"'
        return self.error(
            f"this record has no {wanted} (its keys: {keys}); add one, or name the key with {option}"
        )


def looks_like_json(head: str) -> bool:
    """A comment above JSON does not make it a column file. It is refused as bad JSON."""
    return _OPENING.match(_COMMENTS.sub("", head)) is not None


def parse_line(text: str, source: str, line: int) -> Record:
    """One line of JSONL."""
    record, *others = _Parser(source, line).records(text, is_last=True)
    if others:
        raise record.error("there is more after the record; put one on each line")
    return record


def parse_records(chunks: Iterable[str], source: str) -> Iterator[Iterator[Record]]:
    """The records that each chunk completes: of JSONL, of indented objects, or of a list of them."""
    parser = _Parser(source)
    held: list[str] = []
    size = 0
    for chunk in chunks:
        held.append(chunk)
        size += len(chunk)
        # A long record is parsed again only as it doubles, or where a sender may be waiting for an answer.
        may_wait = chunk.endswith("\n") and chunk.rstrip().endswith(("}", "]", ","))
        is_too_long = size + len(parser.unfinished) > LONGEST_TEXT
        if may_wait or size >= len(parser.unfinished) or is_too_long:
            text, held, size = "".join(held), [], 0
            yield parser.records(text)
            check_length(len(parser.unfinished), "record", source, parser.line)
    yield parser.records("".join(held), is_last=True)


class _Parser:
    def __init__(self, source: str, line: int = 1) -> None:
        self.unfinished = ""
        self._source, self.line, self._in_list = source, line, False

    def records(self, text: str, is_last: bool = False) -> Iterator[Record]:
        text, position, counted = self.unfinished + text, 0, 0
        while found := _VALUE_START.search(text, position):
            position = found.start()
            self.line, counted = self.line + text.count("\n", counted, position), position
            if text[position] == "]" if self._in_list else _LIST_OF_RECORDS.match(text, position):
                position, self._in_list = position + 1, not self._in_list
            elif decoded := self._decode(text, position, is_last):
                value, position = decoded
                for fields in _as_records(value, self._source, self.line, self._in_list):
                    yield Record(fields, self._source, self.line)
            else:
                break
        self.unfinished = text[position:] if found else ""
        if is_last and self._in_list:
            raise self._error("the list of records is never closed; is the file cut short?")
        self.line += text.count("\n", counted, len(text) - len(self.unfinished))

    def _decode(self, text: str, position: int, is_last: bool) -> tuple[Any, int] | None:
        """A value and its end, or None if the rest of it may be yet to come."""
        try:
            return _decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            if not is_last and (error.msg.startswith("Unterminated") or text.find("\n", error.pos) < 0):
                return None
            below = text.count("\n", position, error.pos)
            where = f"line {self.line + below}, column {error.colno}" if below else f"column {error.colno}"
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            raise self._error(f"this record is not valid JSON: {cause} at {where}") from None
        except (RecursionError, ValueError):
            raise self._error("this record nests too deeply, or has too long a number") from None

    def _error(self, message: str) -> NerkitError:
        return NerkitError(message, self._source, self.line)


def _as_records(value: object, source: str, line: int, in_list: bool) -> list[dict[str, Any]]:
    match value:
        case {"classes": list(), "annotations": list(pairs)}:  # NER Annotator, with null for a skipped text
            return [one for pair in pairs if pair for one in _as_records(pair, source, line, True)]
        case dict():
            return [value]
        case [str(text), dict(fields)]:
            return [{"text": text, **fields}]
        case list() if not in_list and all(isinstance(text, str) for text in value):
            return [{"text": text} for text in value]
    raise NerkitError('this is not a record; each is an object like {"text": "..."}', source, line)
