"""Tasks for Label Studio, with the entities as predictions to correct."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from nerkit.documents import Document, Entity
from nerkit.formats.inputs import Input
from nerkit.formats.reading import Stream
from nerkit.runtime.output import Job
from nerkit.text.offsets import with_text
from nerkit.views.outputs.output import Output

# The names of the controls in Label Studio's own template for named entities.
_CONTROLS = {"from_name": "label", "to_name": "text", "type": "labels"}


class LabelStudio(Output):
    """One JSON list, with a task to a line."""

    shows_scores = True
    _separator = "\n"

    def opening(self) -> str:
        return "["

    def batches(self, stream: Stream) -> Iterator[list[Input]]:
        return filter(
            None, ([one for one in batch if not _is_blank(one.content)] for batch in stream.batches)
        )

    def job(self, stream: Stream, batch: list[Input]) -> Job:
        before, self._separator = self._separator, ",\n"
        return chain([before], self._tasks(batch))

    def closing(self) -> Iterable[str]:
        return ["\n]\n"]

    def _tasks(self, batch: list[Input]) -> Iterator[str]:
        for number, (one, document) in enumerate(self.tagged(batch)):
            yield ",\n" * bool(number) + json.dumps(_task(one, with_text(document)), ensure_ascii=False)


def _is_blank(content: str | Document) -> bool:
    return not (content.strip() if isinstance(content, str) else content.sentences)


def _task(one: Input, document: Document) -> dict[str, Any]:
    others = {key: value for key, value in (one.kept_fields() or {}).items() if key != one.text_key}
    results = [_region(number, entity) for number, entity in enumerate(document.entities(), 1)]
    return {
        "data": {"text": document.text, "file": one.source, "line": one.line} | others,
        "predictions": [{"model_version": "nerkit", "result": results}],
    }


def _region(number: int, entity: Entity) -> dict[str, Any]:
    value = {"start": entity.start, "end": entity.end, "text": entity.text, "labels": [entity.label]}
    return {"id": f"entity{number}", **_CONTROLS, "value": value, "score": round(entity.score or 0, 4)}
