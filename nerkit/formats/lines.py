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

BOM = "\ufeff"
_OFFICE_SUFFIXES = {".xlsx", ".xls", ".ods", ".docx", ".doc", ".odt", ".pdf"}
_READ_SIZE = 120_000  # about one batch for the tagger
_HEAD_LINES, _HEAD_CHARACTERS = 3000, 1_000_000  # the most that a file's form is judged by


def source_name(path: str | Path) -> str:
    """What messages call a file."""
    return "<stdin>" if str(path) == "-" else str(path)


class TextFile:
    """A file that is read once, though its top can be looked at first."""

    def __init__(self, path: str | Path, encoding: str = "utf-8") -> None:
        self.source = source_name(path)
        self._unread = _decoded(path, encoding)
        self._top = ""

    def head(self, is_enough: Callable[[str], object] = lambda text: False) -> list[str]:
        """The first rows. Reading stops once the text `is_enough`, since a pipe may wait for an answer."""
        while not is_enough(self._top) and self._top.count("\n") < _HEAD_LINES:
            if len(self._top) >= _HEAD_CHARACTERS or not (chunk := next(self._unread, "")):
                break
            self._top += chunk
        rows = chain.from_iterable(map(_as_rows, _lines([self._top])))
        return [row[:10_000] for row in rows][:_HEAD_LINES]

    def chunks(self) -> Iterator[str]:
        return chain([self._top], self._unread)

    def lines(self) -> Iterator[list[str]]:
        """The lines without their ends, in batches of whatever has arrived. No batch is empty."""
        return _lines(self.chunks())

    def rows(self) -> Iterator[list[str]]:
        """The lines of a data file, where a lone CR ends one too, and joined files leave BOMs inside."""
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
        with _opened(path) as stream:
            while data := stream.read1(_READ_SIZE):
                if text := decoder.decode(data):
                    yield text if started else text.removeprefix(BOM)
                    line, started = line + text.count("\n"), True
            decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        advice = "name the file's encoding with --encoding, such as cp1252, gb18030 or utf-16"
        if Path(path).suffix.lower() in _OFFICE_SUFFIXES:
            advice = "save it as CSV or as plain text first"
        raise NerkitError(f"this is not {encoding} text; {advice}", name, line) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise NerkitError(f"this is not a whole gzip file ({error})", name) from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise NerkitError(f"cannot read this file: {str(error.strerror).lower()}", name) from None


def _lines(chunks: Iterable[str]) -> Iterator[list[str]]:
    unfinished: list[str] = []
    for chunk in chunks:
        *lines, rest = chunk.split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished.clear()
            if "\r" in chunk or lines[0].endswith("\r"):
                lines = [line.rstrip("\r") for line in lines]
            yield lines
        unfinished.append(rest)
    if last := "".join(unfinished):
        unfinished.clear()
        yield [last.rstrip("\r")]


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
