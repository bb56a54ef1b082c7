"""`tag`: files through a tagger to a stream, in order, and as soon as their lines arrive."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from nerkit.documents import Document
from nerkit.formats.columns.blocks import ColumnFile
from nerkit.formats.columns.writer import conll_sentences, layers_comment, with_predictions
from nerkit.formats.inputs import Input
from nerkit.formats.json.writer import jsonl_record
from nerkit.formats.options import DEFAULTS, ReadOptions, check_choice
from nerkit.formats.sources import Sources
from nerkit.runtime.output import Job, write_in_turn
from nerkit.runtime.tagger import Tagger
from nerkit.views import highlight, page

FORMATS = ("conll", "jsonl", "pretty", "html")


def tag(
    tagger: Tagger,
    files: str | Path | Sequence[str | Path],
    output: BinaryIO,
    *,
    input_format: str | None = None,
    unit: str | None = None,
    format: str = "conll",
    colour: bool = False,
    options: ReadOptions = DEFAULTS,
    notify: Callable[[str], object] = lambda line: None,
) -> None:
    """Write the tagged files, and those in any folders, to `output` in UTF-8.

    Without `input_format` and `unit`, each file's name and content decide, and `notify` is told what they
    were found to be. A bad file does not stop the others: the error is raised at the end.
    """
    check_choice("format", format, FORMATS)
    options = replace(options, extra_columns=options.extra_columns or tagger.extra_columns)
    sources = Sources(files, output, options, input_format, unit, notify)
    task, depth = tagger.task, tagger.layers

    def jobs() -> Iterator[Job]:
        if format == "html":
            yield [page.opening("Entities")]
        for stream in sources:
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
            place = {"file": one.source, "line": one.line} if sources.are_several else {}
            return jsonl_record(document, place | (one.kept_fields() or {}))
        return [highlight.pretty(document, colour) if format == "pretty" else page.paragraph(document)]

    write_in_turn(jobs(), output, tagger.threads)
    sources.finish()
