"""Raw text as documents: each line, each paragraph or the whole file, in batches as they arrive."""

from collections.abc import Iterator

from nerkit.formats.lines import TextFile


def text_batches(file: TextFile, unit: str) -> Iterator[list[str]]:
    if unit == "file":
        return iter([["".join(file.chunks())]])
    return file.lines() if unit == "line" else _paragraphs(file.lines())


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
        yield paragraphs
    if lines:
        yield ["\n".join(lines)]
