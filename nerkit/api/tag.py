"""`tag`: files through a tagger to a stream, in order, and as soon as their lines arrive."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, BinaryIO

from nerkit.documents import Document
from nerkit.formats.options import ReadOptions
from nerkit.formats.streams import ColumnBatch, Input, column_batches, record_batches
from nerkit.formats.texts import text_batches
from nerkit.formats.writing import conll_text, jsonl_line, jsonl_pieces, layers_comment
from nerkit.runtime.output import Job, write_in_turn
from nerkit.runtime.parts import PART_CHARACTERS
from nerkit.runtime.tagger import Tagger
from nerkit.views import highlight, page

Fields = dict[str, Any] | None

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
            yield [page.opening("Entities")]
        for path in files:
            kind = input_format or _FORMAT_OF_SUFFIX.get(Path(str(path).lower().removesuffix(".gz")).suffix)
            if kind != "conll" and format == "conll":
                yield [layers_comment(tagger.layers)]
            if kind == "conll":
                yield from map(writer.columns, column_batches(path, options))
            elif kind == "jsonl":
                yield from map(writer.records, record_batches(path, options))
            else:
                yield from map(writer.texts, text_batches(path, unit, options.encoding))
        if format == "html":
            yield [page.CLOSING]

    write_in_turn(jobs(), output, tagger.threads)


@dataclass(frozen=True)
class _Writer:
    """For each kind of input, a batch's output. Only JSONL shows scores, so only it pays for them."""

    tagger: Tagger
    format: str
    colour: bool

    def texts(self, texts: Sequence[str], fields: Sequence[Fields] = ()) -> Iterator[str]:
        fields = fields or [None] * len(texts)
        if self.format == "conll":
            for _, sentences in self.tagger.sentences(texts, scores=False):
                yield self._written(Document(sentences))
        elif self.format == "jsonl":
            for number, tagged in groupby(self.tagger.sentences(texts), itemgetter(0)):
                text, parts = texts[number], map(itemgetter(1), tagged)
                if len(text) > PART_CHARACTERS:
                    yield from jsonl_pieces(text, parts, fields[number])
                else:
                    yield self._written(Document(next(parts), text), fields[number])
        else:
            yield from map(self._written, self.tagger.analyse(texts, scores=False, all_tokens=False))

    def records(self, records: list[Input]) -> Iterator[str]:
        for is_raw, group in groupby(records, lambda record: record.document is None):
            fields, texts, documents = zip(*group, strict=True)
            if is_raw:
                yield from self.texts(texts, fields)
            else:
                yield from map(self._written, self.tagger.predict(documents, self.format == "jsonl"), fields)

    def columns(self, batch: ColumnBatch) -> Iterator[str]:
        documents = self.tagger.predict(batch.documents, scores=self.format == "jsonl")
        if self.format == "conll":
            yield batch.text(documents, self.tagger.task, self.tagger.layers)
        else:
            yield from map(self._written, documents)

    def _written(self, document: Document, fields: Fields = None) -> str:
        if self.format == "conll":
            return conll_text(document, self.tagger.task, self.tagger.layers)
        if self.format == "jsonl":
            return jsonl_line(document, fields)
        return (
            highlight.pretty(document, self.colour) if self.format == "pretty" else page.paragraph(document)
        )
