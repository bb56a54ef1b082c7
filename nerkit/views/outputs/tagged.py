"""The formats that give each document back whole, with its entities marked."""

import html
from collections.abc import Iterable

from nerkit.documents import Document
from nerkit.formats.columns.writer import conll_sentences, layers_comment, with_predictions
from nerkit.formats.inputs import Input
from nerkit.formats.json.writer import jsonl_record
from nerkit.formats.reading import Stream
from nerkit.runtime.output import Job
from nerkit.views import highlight, page
from nerkit.views.outputs.output import Output


class Conll(Output):
    def heading(self, stream: Stream) -> str:
        return "" if stream.columns else layers_comment(self.tagger.layers)

    def job(self, stream: Stream, batch: list[Input]) -> Job:
        task, depth = self.tagger.task, self.tagger.layers
        for one, document in self.tagged(batch):
            if stream.columns:
                yield from with_predictions(stream.columns, one.blocks, document, task, depth)
                continue
            if self.sources.has_folder and document.sentences:
                yield f"# source = {_place(one)}\n"
            yield from conll_sentences(document, task, depth)


class Jsonl(Output):
    shows_scores = True

    def written(self, one: Input, document: Document) -> Iterable[str]:
        place = {"file": one.source, "line": one.line} if self.sources.are_several else {}
        return jsonl_record(document, place | (one.kept_fields() or {}))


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
