"""Text from files, `.gz` files and standard input, as it arrives."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from pathlib import Path
from typing import cast

from nerkit.errors import NerkitError
from nerkit.formats.signatures import binary_kind

BOM = "\ufeff"
LONGEST_TEXT = 64_000_000  # characters in a line, a record or a document: a hundred novels
LONGEST_ROW = 10_000  # of those that a form is judged by, unless their ends matter
_READ_SIZE = 120_000  # about one batch for the tagger
_HEAD_LINES, _HEAD_CHARACTERS = 3000, 1_000_000  # the most that a file's form is judged by


def source_name(path: str | Path) -> str:
    """What messages call a file."""
    return "<stdin>" if str(path) == "-" else str(path)


def suffix_of(path: str | Path) -> str:
    """In lower case, and without any `.gz`."""
    return Path(str(path).lower().removesuffix(".gz")).suffix


def check_length(length: int, what: str, source: str, line: int) -> None:
    if length > LONGEST_TEXT:
        found = f"this {what} is longer than the limit of {LONGEST_TEXT:,} characters"
        raise NerkitError(f"{found}; split it into smaller ones", source, line)


class TextFile:
    """A file that is read once, though its top can be looked at first."""

    def __init__(self, path: str | Path, encoding: str = "utf-8") -> None:
        self.source = source_name(path)
        self._unread = _decoded(path, encoding)
        self._top = ""

    def head(self, is_enough: Callable[[str], object] = lambda text: False, cut: bool = True) -> list[str]:
        """The first rows. Reading stops once the text `is_enough`, since a pipe may wait for an answer."""
        while not is_enough(self._top) and self._top.count("\n") < _HEAD_LINES:
            if len(self._top) >= _HEAD_CHARACTERS or not (chunk := next(self._unread, "")):
                break
            self._top += chunk
        rows = chain.from_iterable(_as_rows(_without_cr(lines)) for lines in _lines([self._top], self.source))
        return [row[:LONGEST_ROW] if cut else row for row in rows][:_HEAD_LINES]

    def chunks(self) -> Iterator[str]:
        return chain([self._top], self._unread)

    def whole(self) -> str:
        """All of the text, as one document."""
        chunks, length = [], 0
        for chunk in self.chunks():
            chunks.append(chunk)
            check_length(length := length + len(chunk), "file, read as one document,", self.source, 0)
        return "".join(chunks)

    def lines(self, keep_cr: bool = False) -> Iterator[list[str]]:
        """The lines without their ends, in batches of whatever has arrived. No batch is empty."""
        batches = _lines(_with_line_feeds(self.chunks()), self.source)
        return batches if keep_cr else map(_without_cr, batches)

    def rows(self) -> Iterator[list[str]]:
        """The lines of a data file, where any CR ends one, and joined files leave BOMs inside."""
        return map(_as_rows, self.lines())


def _decoded(path: str | Path, encoding: str) -> Iterator[str]:
    """A file's text, unchanged but for a leading BOM, in pieces of whatever has arrived."""
    name = source_name(path)
    try:
        "".encode(encoding)  # refuses codecs that are not for text, too
    except LookupError:
        raise NerkitError(f"unknown encoding {encoding!r}; give --encoding a name such as cp1252") from None
    decoder = codecs.getincrementaldecoder(encoding)()
    line, started = 1, False
    try:
        for data in _bytes(path):
            if not started and (kind := binary_kind(data)):
                raise NerkitError(f"this is {kind[0]}, not text; {kind[1]}", name)
            if text := decoder.decode(data):
                if not started and text.count("\0") > max(len(text) // 4, 4):  # as UTF-16 without a BOM has
                    raise UnicodeError
                yield text if started else text.removeprefix(BOM)
                line, started = line + text.count("\n"), True
        decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            good = error.object[: error.start].decode(encoding, "replace")
            line += good.count("\n")
            if "\n" in good:
                yield good if started else good.removeprefix(BOM)
        advice = "name the file's encoding with --encoding, such as cp1252, gb18030 or utf-16"
        raise NerkitError(f"this is not {encoding} text; {advice}", name, line) from None


def _bytes(path: str | Path) -> Iterator[bytes]:
    try:
        with _opened(path) as stream:
            while data := stream.read1(_READ_SIZE):
                yield data
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise NerkitError(f"this is not a whole gzip file ({error})", source_name(path)) from None
    except OSError as error:
        reason = str(error.strerror or error).lower()
        raise NerkitError(f"cannot read this file: {reason}", source_name(path)) from None


def _with_line_feeds(chunks: Iterator[str]) -> Iterator[str]:
    """A CR alone ends a line only where most lines at the top end so. Elsewhere it is part of the text."""
    for chunk in chunks:
        lone, feeds = chunk.count("\r", 0, -1) - chunk.count("\r\n"), chunk.count("\n")
        if lone > feeds:
            translate = io.IncrementalNewlineDecoder(None, translate=True).decode
            yield from map(translate, chain([chunk], chunks))
            yield translate("", True)
            return
        yield chunk
        if feeds:
            yield from chunks


def _lines(chunks: Iterable[str], source: str) -> Iterator[list[str]]:
    unfinished: list[str] = []
    number, length = 1, 0
    for chunk in chunks:
        *lines, rest = chunk.split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished.clear()
            number, length = number + len(lines), 0
            yield lines
        unfinished.append(rest)
        check_length(length := length + len(rest), "line", source, number)
    if last := "".join(unfinished):
        unfinished.clear()
        yield [last]


def _without_cr(lines: list[str]) -> list[str]:
    return [line.rstrip("\r") for line in lines]


def _as_rows(lines: list[str]) -> list[str]:
    text = "\n".join(lines)
    if "\r" not in text and BOM not in text:
        return lines
    # A BOM that is a whole token, as in scraped text, is kept.
    rows = text.replace("\r", "\n").split("\n")
    return [row[1:] if row[:1] == BOM and row[1:2] not in ("\t", " ") else row for row in rows]


def _opened(path: str | Path) -> AbstractContextManager[io.BufferedIOBase]:
    if str(path) == "-":
        return nullcontext(cast(io.BufferedIOBase, sys.stdin.buffer))
    return gzip.open(path) if str(path).lower().endswith(".gz") else Path(path).open("rb")
