"""`tag`: files through a tagger to a stream, in order, and as soon as their lines arrive."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any, BinaryIO

from nerkit.documents import Document
from nerkit.formats.options import ReadOptions
from nerkit.formats.streams import ColumnBatch, Input, column_batches, record_batches
from nerkit.formats.texts import text_batches
from nerkit.formats.writing import conll_text, jsonl_line, layers_comment
from nerkit.runtime.tagger import Tagger
from nerkit.runtime.threads import in_order
from nerkit.views import highlight, page

Job = Callable[[], str]

_DEFAULTS = ReadOptions()
_FORMAT_OF_SUFFIX = dict.fromkeys([".conll", ".conllu", ".bio", ".bmes", ".iob", ".iob2"], "conll")
_FORMAT_OF_SUFFIX[".jsonl"] = "jsonl"


def tag(
    tagger: Tagger,
    files: Sequence[str | Path],
    output: BinaryIO,
    *,
    input_format: str | None = None,
    unit: str = "line",
    format: str = "conll",
    colour: bool = False,
    options: ReadOptions = _DEFAULTS,
) -> None:
    """Write the tagged files to `output` in UTF-8. Without `input_format`, each file's name decides."""
    writer = _Writer(tagger, format, colour)
    options = replace(options, extra_columns=options.extra_columns or tagger.extra_columns)

    def jobs() -> Iterator[Job]:
        if format == "html":
            yield lambda: page.opening("Entities")
        for path in files:
            kind = input_format or _FORMAT_OF_SUFFIX.get(Path(str(path).lower().removesuffix(".gz")).suffix)
            if kind == "conll":
                yield from (partial(writer.columns, batch) for batch in column_batches(path, options))
                continue
            if format == "conll" and tagger.layers > 1:
                yield partial(layers_comment, tagger.layers)
            if kind == "jsonl":
                yield from (partial(writer.records, batch) for batch in record_batches(path, options))
            else:
                yield from (
                    partial(writer.texts, batch) for batch in text_batches(path, unit, options.encoding)
                )
        if format == "html":
            yield lambda: page.CLOSING

    _write_in_turn(jobs(), output, tagger.threads)


@dataclass(frozen=True)
class _Writer:
    """For each kind of input, a batch's output. Only JSONL shows scores, so only it pays for them."""

    tagger: Tagger
    format: str
    colour: bool

    def texts(self, texts: Sequence[str], fields: Iterable[dict[str, Any] | None] = repeat(None)) -> str:
        if self.format == "conll":
            parts = self.tagger.sentences(texts, scores=False)
            return "".join([self._written(Document(sentences)) for _, sentences in parts])
        documents = self.tagger.analyse(texts, scores=self.format == "jsonl", all_tokens=False)
        return "".join(map(self._written, documents, fields))

    def records(self, records: list[Input]) -> str:
        if all(record.text is not None for record in records):
            return self.texts(
                [record.text or "" for record in records], [record.fields for record in records]
            )
        scores = self.format == "jsonl"
        raw = iter(
            self.tagger.analyse([record.text for record in records if record.text is not None], scores)
        )
        split = iter(self.tagger.predict([record.document for record in records if record.document], scores))
        return "".join(
            [self._written(next(split if record.document else raw), record.fields) for record in records]
        )

    def columns(self, batch: ColumnBatch) -> str:
        documents = self.tagger.predict(batch.documents, scores=self.format == "jsonl")
        if self.format == "conll":
            return batch.text(documents, self.tagger.task, self.tagger.layers)
        return "".join(map(self._written, documents))

    def _written(self, document: Document, fields: dict[str, Any] | None = None) -> str:
        if self.format == "conll":
            return conll_text(document, self.tagger.task, self.tagger.layers)
        if self.format == "jsonl":
            return jsonl_line(document, fields)
        return (
            highlight.pretty(document, self.colour) if self.format == "pretty" else page.paragraph(document)
        )


def _write_in_turn(jobs: Iterator[Job], output: BinaryIO, threads: int) -> None:
    """Each worker writes its own result, so that an answer never waits for the next line to be read."""
    failed = threading.Event()

    def turns() -> Iterator[tuple[Job, threading.Event, threading.Event]]:
        (before := threading.Event()).set()
        for job in jobs:
            yield job, before, (before := threading.Event())

    def run(turn: tuple[Job, threading.Event, threading.Event]) -> None:
        job, before, done = turn
        try:
            content = job().encode("utf-8", "backslashreplace")
            before.wait()
            if not failed.is_set():
                output.write(content)
                output.flush()
        except BaseException:
            before.wait()
            failed.set()
            raise
        finally:
            done.set()

    for _ in in_order(run, turns(), threads):
        pass
