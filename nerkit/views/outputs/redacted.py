"""The input in its own form, with a placeholder for each name and contact."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from nerkit.errors import NerkitError
from nerkit.formats.inputs import Input
from nerkit.formats.lines import BOM, TextFile, check_length
from nerkit.formats.reading import Stream
from nerkit.formats.spreadsheet import as_cell, csv_text
from nerkit.runtime.output import Job
from nerkit.runtime.parts import PART_CHARACTERS
from nerkit.runtime.redaction import redactor
from nerkit.runtime.redaction.finding import find
from nerkit.runtime.redaction.names import Names
from nerkit.text.batch import grouped
from nerkit.threads import in_order
from nerkit.views.outputs.output import Output

_LOOK_AHEAD = 4_000_000  # characters of a file, within which a name hides the mentions before it too


class Redacted(Output):
    """A row or a record is one document, and so is a whole text file or page."""

    joins_files = False
    _header: list[str] | None = None
    _is_line_open = False

    def opening(self) -> str:
        redactor.check(self.tagger)
        return ""

    def heading(self, stream: Stream) -> str:
        self._names = Names()
        before, self._is_line_open = "\n" * self._is_line_open, False
        if not stream.table or stream.table.header == self._header:
            return before
        self._header = stream.table.header
        header = csv_text([map(as_cell, self._header)], stream.table.form.delimiter) if self._header else ""
        return before + BOM * (not self.sources.are_several and _has_bom(stream.file.source)) + header

    def batches(self, stream: Stream) -> Iterator[list[Input]]:
        return self.sources.until_fault(_passages(stream.file) if stream.format == "text" else _raw(stream))

    def job(self, stream: Stream, batch: list[Input]) -> Job:
        if stream.format in ("csv", "jsonl"):
            return self._records(stream, batch)
        # The names so far are needed for each batch, so the threads share the work within it.
        texts = [str(one.content) + "\n" * (stream.format != "text") for one in batch]
        groups = grouped(texts, len, PART_CHARACTERS)
        found = in_order(lambda group: find(self.tagger, group), groups, self.tagger.threads)
        self._is_line_open = not texts[-1].endswith(("\n", "\r"))
        return list(redactor.redacted(texts, [one for some in found for one in some], self._names))

    def _records(self, stream: Stream, batch: list[Input]) -> Iterator[str]:
        records = [(one.fields or {}, one.text_key or "") for one in batch]
        for fields in redactor.redacted_records(self.tagger, records):
            if stream.table:
                yield csv_text([map(as_cell, fields.values())], stream.table.form.delimiter)
            else:
                yield json.dumps(fields, ensure_ascii=False) + "\n"


def _has_bom(source: str) -> bool:
    """A table that Excel knew to be UTF-8 must still be known so."""
    if not Path(source).is_file():
        return False
    with Path(source).open("rb") as file:
        return file.read(3) == BOM.encode()


def _raw(stream: Stream) -> Iterator[list[Input]]:
    for batch in stream.batches:
        for one in batch:
            if not isinstance(one.content, str):
                advice = "redaction needs running text; if that is what it is, add --input-format text"
                raise NerkitError(f"this is split into tokens, and {advice}", one.source, one.line)
        yield batch


def _passages(file: TextFile) -> Iterator[list[Input]]:
    """The text unchanged, in runs of whole lines. A pipe's come as they arrive, as its sender may wait."""
    passages = (Input(text, file.source) for text in _whole_lines(file.chunks(), file.source))
    return grouped(passages, lambda one: len(str(one.content)), _LOOK_AHEAD * Path(file.source).is_file())


def _whole_lines(chunks: Iterable[str], source: str) -> Iterator[str]:
    held: list[str] = []
    for chunk in chunks:
        if cut := max(chunk.rfind("\n"), chunk.rfind("\r")) + 1:
            yield "".join([*held, chunk[:cut]])
            held.clear()
        held.append(chunk[cut:])
        check_length(sum(map(len, held)), "line", source, 0)
    if rest := "".join(held):
        yield rest
