"""Text from files, `.gz` files and standard input, as it arrives."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import cast

from nerkit.errors import NerkitError

BOM = "\ufeff"
_OFFICE_SUFFIXES = {".xlsx", ".xls", ".ods", ".docx", ".doc", ".odt", ".pdf"}
_READ_SIZE = 120_000  # about one batch for the tagger


def source_name(path: str | Path) -> str:
    """What messages call a file."""
    return "<stdin>" if str(path) == "-" else str(path)


def text_chunks(path: str | Path, encoding: str = "utf-8") -> Iterator[str]:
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


def line_batches(path: str | Path, encoding: str = "utf-8") -> Iterator[list[str]]:
    """A file's lines without their ends, in batches of whatever has arrived. No batch is empty."""
    unfinished: list[str] = []
    for chunk in text_chunks(path, encoding):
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


def row_batches(path: str | Path, encoding: str = "utf-8") -> Iterator[list[str]]:
    """`line_batches` for data files, where a lone CR ends a line too and joined files leave BOMs inside."""
    for lines in line_batches(path, encoding):
        text = "\n".join(lines)
        if "\r" in text or BOM in text:
            # A BOM that is a whole token, as in scraped text, is kept.
            lines = [
                line[1:] if line[:1] == BOM and line[1:2] not in ("\t", " ") else line
                for line in text.replace("\r", "\n").split("\n")
            ]
        yield lines


def _opened(path: str | Path) -> AbstractContextManager[io.BufferedIOBase]:
    if str(path) == "-":
        return nullcontext(cast(io.BufferedIOBase, sys.stdin.buffer))
    return gzip.open(path) if str(path).lower().endswith(".gz") else Path(path).open("rb")
