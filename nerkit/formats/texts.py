"""Raw text as documents: each line, each paragraph or the whole file, in batches as they arrive."""

from collections.abc import Iterator
from pathlib import Path

from nerkit.formats.sources import line_batches, text_chunks


def text_batches(path: str | Path, unit: str, encoding: str) -> Iterator[list[str]]:
    if unit == "file":
        return iter([["".join(text_chunks(path, encoding))]])
    batches = line_batches(path, encoding)
    return batches if unit == "line" else _paragraphs(batches)


def _paragraphs(batches: Iterator[list[str]]) -> Iterator[list[str]]:
    lines: list[str] = []
    for batch in batches:
        paragraphs = []
        for line in batch:
            if line and not line.isspace():
                lines.append(line)
            elif lines:
                paragraphs.append("\n".join(lines))
                lines = []
        if paragraphs:
            yield paragraphs
    if lines:
        yield ["\n".join(lines)]
