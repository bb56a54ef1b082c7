"""`tag`: files through a tagger to a stream, in order, and as soon as their lines arrive."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from nerkit.documents import Document
from nerkit.formats.columns.blocks import ColumnFile
from nerkit.formats.columns.writer import conll_sentences, layers_comment, with_predictions
from nerkit.formats.json.writer import jsonl_record
from nerkit.formats.options import DEFAULTS, ReadOptions
from nerkit.formats.reading import Input, read_stream
from nerkit.runtime.output import Job, write_in_turn
from nerkit.runtime.tagger import Tagger
from nerkit.views import highlight, page


def tag(
    tagger: Tagger,
    files: Sequence[str | Path],
    output: BinaryIO,
    *,
    input_format: str | None = None,
    unit: str = "line",
    format: str = "conll",
    colour: bool = False,
    options: ReadOptions = DEFAULTS,
) -> None:
    """Write the tagged files to `output` in UTF-8. Without `input_format`, each file's name decides."""
    options = replace(options, extra_columns=options.extra_columns or tagger.extra_columns)
    task, depth = tagger.task, tagger.layers

    def jobs() -> Iterator[Job]:
        if format == "html":
            yield [page.opening("Entities")]
        for path in files:
            stream = read_stream(path, options, input_format, unit)
            if format == "conll" and not stream.columns:
                yield [layers_comment(depth)]
            for batch in stream.batches:
                yield job(batch, stream.columns)
        if format == "html":
            yield [page.CLOSING]

    def job(batch: list[Input], columns: ColumnFile | None) -> Job:
        # Only JSONL shows scores, so only it pays for them.
        tagged = tagger.tagged([one.content for one in batch], scores=format == "jsonl")
        for one, document in zip(batch, tagged, strict=True):
            if columns and format == "conll":
                yield from with_predictions(columns, one.blocks, document, task, depth)
            elif document.sentences or not columns:  # comments and markers alone are not a document
                yield from written(document, one)

    def written(document: Document, one: Input) -> Iterable[str]:
        if format == "conll":
            return conll_sentences(document, task, depth)
        if format == "jsonl":
            return jsonl_record(document, one.fields)
        return [highlight.pretty(document, colour) if format == "pretty" else page.paragraph(document)]

    write_in_turn(jobs(), output, tagger.threads)
