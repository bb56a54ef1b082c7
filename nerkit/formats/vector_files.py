"""Word vectors as GloVe, word2vec and fastText publish them, read a block at a time."""

import gzip
import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from pathlib import Path

import numpy as np

from nerkit.arrays import Array
from nerkit.errors import NerkitError
from nerkit.formats.lines import TextFile

Block = tuple[list[str], Array]
BLOCK_ROWS = 20_000
_HEADER = re.compile(r"(\d+)[ \t]+(\d+)\s*")
_TEXT_ROW = re.compile(rb"\S+([ \t]+-?\d[-+.\deE]*){2,}[ \t\r-]*(\n|\Z)")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def vector_blocks(path: Path, encoding: str) -> Iterator[Block]:
    """Words and their vectors, in the file's order."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as file:
            header = _HEADER.fullmatch(file.readline(64).decode("latin-1"))
            start = file.read(4096)
            is_named_binary = ".bin" in path.suffixes and not _TEXT_ROW.match(start)
            if header and (is_named_binary or _CONTROL_BYTE.search(start)):
                chunks = chain([start], iter(lambda: file.read(1 << 24), b""))
                yield from _binary_blocks(chunks, int(header[1]), int(header[2]), path, encoding)
                return
    except (gzip.BadGzipFile, EOFError) as error:
        raise NerkitError(f"this is not a whole gzip file ({error})", path) from None
    yield from _text_blocks(path, encoding)


def _binary_blocks(
    chunks: Iterator[bytes], count: int, width: int, path: Path, encoding: str
) -> Iterator[Block]:
    record = re.compile(rb"\n?([^ ]*) (.{%d})" % min(4 * width, 1 << 20), re.DOTALL)
    rest, read = b"", 0
    for chunk in chunks:
        data = rest + chunk
        found = list(iter(record.scanner(data).match, None))  # type: ignore[attr-defined]
        rest = data[found[-1].end() :] if found else data
        if found:
            vectors = np.frombuffer(b"".join([match[2] for match in found]), "<f4").reshape(len(found), -1)
            if not (finite := np.isfinite(vectors).all(axis=1)).all():
                raise NerkitError(
                    f"vector {read + finite.argmin() + 1} holds a number that is not finite", path
                )
            # word2vec cuts long words at a byte count, sometimes inside a character.
            yield [match[1].decode(encoding, "replace") for match in found], vectors
            read += len(found)
    if read != count or rest.strip():
        raise NerkitError(f"the header promises {count} vectors, but {read} whole ones follow", path)


def _text_blocks(path: Path, encoding: str) -> Iterator[Block]:
    numbered = enumerate(chain.from_iterable(TextFile(path, encoding).rows()), 1)
    rows = ((number, row) for number, line in numbered if (row := line.replace("\t", " ").rstrip(" ")))
    first = list(islice(rows, 10))
    header = _HEADER.fullmatch(first[0][1]) if first else None
    if len(first) == bool(header):
        raise NerkitError("there are no vectors in this file", path)
    width = int(header[2]) if header else _numbers_ending(first[0][1])
    if not width:
        raise NerkitError("this is not a word followed by numbers; is it a vector file?", path, first[0][0])
    # The header's count is not checked, since people cut these files short with `head`.
    body = chain(first[bool(header) :], rows)
    while block := list(islice(body, BLOCK_ROWS)):
        split = [_split(row, width) for _, row in block]
        if (vectors := _parsed([numbers for _, numbers in split], width)) is None:
            line = next(
                n for (n, _), (_, text) in zip(block, split, strict=True) if _parsed([text], width) is None
            )
            raise NerkitError(f"this is not a word followed by {width} finite numbers", path, line)
        yield [word for word, _ in split], vectors


def _numbers_ending(row: str) -> int:
    fields = reversed(row.split(" ")[1:])
    return sum(1 for _ in takewhile(re.compile(r"[-+]?([\d.]+(e[-+]?\d+)?|nan|inf)", re.I).fullmatch, fields))


def _split(row: str, width: int) -> tuple[str, str]:
    """The last `width` fields are the numbers, because a word may hold spaces."""
    *word, numbers = row.split(" ", max(row.count(" ") - width + 1, 1))
    return " ".join(word).rstrip(" "), numbers


def _parsed(rows: list[str], width: int) -> Array | None:
    try:
        vectors = np.loadtxt(rows, np.float32, comments=None, delimiter=" ", ndmin=2)
    except ValueError:
        return None
    return vectors if vectors.shape == (len(rows), width) and np.isfinite(vectors).all() else None
