"""The formats that give each document back whole, with its entities marked."""

import html
from collections.abc import Iterable
from functools import partial
from typing import Any

from nerkit.documents import Document
from nerkit.formats.columns.writer import as_conll, conll_sentences, layers_comment, with_predictions
from nerkit.formats.inputs import Input
from nerkit.formats.json.writer import as_json, jsonl_record, record_of
from nerkit.formats.reading import Stream
from nerkit.runtime.output import Job
from nerkit.views import highlight, page
from nerkit.views.outputs.output import Output, raw_texts


class Conll(Output):
    def heading(self, stream: Stream) -> str:
        return "" if stream.columns else layers_comment(self.tagger.layers)

    def job(self, stream: Stream, batch: list[Input]) -> Job:
        task, depth = self.tagger.task, self.tagger.layers
        if stream.columns:
            for one, document in self.tagged(batch):
                yield from with_predictions(stream.columns, one.blocks, document, task, depth)
            return
        results: Iterable[Iterable[str]]
        if texts := raw_texts(batch):
            results = self.tagger.viewed(partial(as_conll, task=task, depth=depth), texts, scores=False)
        else:
            results = (conll_sentences(document, task, depth) for _, document in self.tagged(batch))
        for one, pieces in zip(batch, results, strict=True):
            for number, piece in enumerate(pieces):
                if self.sources.has_folder and piece and not number:
                    yield f"# source = {_place(one)}\n"
                yield piece


class Jsonl(Output):
    shows_scores = True

    def job(self, stream: Stream, batch: list[Input]) -> Job:
        if not (texts := raw_texts(batch)):
            yield from super().job(stream, batch)
            return
        for one, text, entities in zip(batch, texts, self.tagger.viewed(as_json, texts, True), strict=True):
            yield from record_of(text, entities, self._fields(one))

    def written(self, one: Input, document: Document) -> Iterable[str]:
        return jsonl_record(document, self._fields(one))

    def _fields(self, one: Input) -> dict[str, Any]:
        place = {"file": one.source, "line": one.line} if self.sources.are_several else {}
        return place | (one.kept_fields() or {})


class Pretty(Output):
    def written(self, one: Input, document: Document) -> Iterable[str]:
        if self.sources.are_several:
            yield highlight.styled(f"{_place(one)}: ", "2", self.colour)
        yield highlight.pretty(document, self.colour)


class Html(Output):
    def opening(self) -> str:
        return page.opening("Entities")

    def written(self, one: Input, document: Document) -> Iterable[str]:
        paragraph = page.paragraph(document)
        if paragraph and self.sources.are_several:
            yield f'<p class="place">{html.escape(_place(one))}</p>\n'
        yield paragraph

    def closing(self) -> Iterable[str]:
        return [page.CLOSING]


def _place(one: Input) -> str:
    return highlight.visible(" ".join(f"{one.source}:{one.line}".splitlines()))
