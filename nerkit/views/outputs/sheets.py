"""The entities as a table: a row for each mention, or for each name with its count."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from nerkit.documents import Document
from nerkit.errors import NerkitError, located
from nerkit.formats.detection import FORMAT_OF_SUFFIX
from nerkit.formats.inputs import Input
from nerkit.formats.lines import BOM, suffix_of
from nerkit.formats.reading import Stream
from nerkit.formats.spreadsheet import as_cell, as_text, csv_text
from nerkit.runtime.output import Job
from nerkit.text.offsets import with_text
from nerkit.views.highlight import visible
from nerkit.views.outputs.output import Output

_PLACE, _ENTITY = ("file", "line"), ("start", "end", "label", "text", "score")


class Csv(Output):
    """There is one header, so the input's other columns are those at the top of all the files."""

    shows_scores = True
    _others: list[str] | None = None

    def job(self, stream: Stream, batch: list[Input]) -> Job:
        header = ""
        if self._others is None:
            self._others = _other_keys(chain(batch, self._tops()))
            self._known = set(self._others)
            header = self._header(self._others)
        for key in [] if stream.table and self._known.issuperset(stream.table.names) else _other_keys(batch):
            if key not in self._known:
                self._known.add(key)
                advice = "it is left out, and --format jsonl keeps it"
                self.notify(
                    located(f"{key!r} first occurs after the header is written; {advice}", batch[0].source)
                )
        return chain([header], self._rows(batch, self._others))

    def closing(self) -> Iterable[str]:
        return [self._header([])] if self._others is None else []

    def _tops(self) -> Iterator[Input]:
        """The first rows of each table. A pipe can be read only once, and a fault is reported in its turn."""
        for path in self.sources.files if self.sources.are_several else []:
            if FORMAT_OF_SUFFIX.get(suffix_of(path)) in ("csv", "jsonl") and Path(path).is_file():
                with suppress(NerkitError):
                    yield from next(self.sources.read(path).batches, [])

    def _header(self, others: list[str]) -> str:
        """The BOM tells Excel that the file is in UTF-8."""
        names: list[str] = []
        for name in others:
            while name in (*_PLACE, *_ENTITY, *names):
                name = f"input_{name}"
            names.append(name)
        return BOM + csv_text([map(as_text, [*_PLACE, *names, *_ENTITY])])

    def _rows(self, batch: list[Input], others: list[str]) -> Iterator[str]:
        """Written a document at a time, since a long one's other cells are repeated for each entity."""
        for one, entities in zip(batch, self.entities(batch), strict=True):
            if entities:
                fields, source = one.fields or {}, as_text(one.source)
                cells = ["" if key == one.text_key else as_cell(fields.get(key)) for key in others]
                lines = _lines(one, [entity.start for entity in entities])
                yield csv_text(
                    (source, line, *cells, start, end, as_text(label), as_text(text), round(score or 0, 4))
                    for line, (start, end, label, text, score, _) in zip(lines, entities, strict=True)
                )


def _other_keys(inputs: Iterable[Input]) -> list[str]:
    return list({key: None for one in inputs for key in one.fields or () if key != one.text_key})


def _lines(one: Input, starts: list[int]) -> list[int]:
    """Each entity's line in its file."""
    if one.fields is not None:
        return [one.line] * len(starts)
    if isinstance(one.content, Document):
        sentences = with_text(one.content).sentences
        line_at = {at: each.line(token) for each in sentences for token, at in enumerate(each.offsets)}
        return [line_at[start] for start in starts]
    return list(map(one.line_finder(), starts))


class Counts(Output):
    def opening(self) -> str:
        self._mentions, self._documents = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        self._counting = threading.Lock()
        return ""

    def job(self, stream: Stream, batch: list[Input]) -> Job:
        found = [[(" ".join(one.text.split()), one.label) for one in own] for own in self.entities(batch)]
        with self._counting:
            self._mentions.update(chain.from_iterable(found))
            self._documents.update(chain.from_iterable(map(set, found)))
        yield ""

    def closing(self) -> Iterable[str]:
        yield "count\tdocuments\tlabel\ttext\n"
        for name in sorted(self._mentions, key=lambda name: (-self._mentions[name], name)):
            text, label = (as_text(visible(cell)) for cell in name)
            yield csv_text([(self._mentions[name], self._documents[name], label, text)], "\t", "\n")
