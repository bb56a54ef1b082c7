"""Label Studio's JSON and JSON-MIN exports: for each task, one annotation with all its label sets."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from nerkit.errors import Problem
from nerkit.formats.json.annotations import Annotated
from nerkit.formats.json.records import Record
from nerkit.formats.options import Column
from nerkit.formats.spans.texts import SKIPPED

_UNFINISHED = "it has no finished annotation"
# Their offsets count within an element or a paragraph, and not within one text.
_UNREAD = {"hypertextlabels": "HyperText", "paragraphlabels": "Paragraphs"}


def is_task(record: Record) -> bool:
    return isinstance(record.fields.get("data"), dict)


def is_exported(record: Record) -> bool:
    """Whether it is a task that has been worked on. Any tool's record may have a key called `data`."""
    return is_task(record) and any("result" in annotation for annotation in _annotations(record))


def is_row(record: Record) -> bool:
    """JSON-MIN has a row for each annotation, and one for each task that has none."""
    return "annotation_id" in record.fields and "annotator" in record.fields


def holds_regions(value: object) -> bool:
    regions = _objects(value)
    return any(
        "start" in one and not one.keys().isdisjoint(["labels", "taxonomy", *_UNREAD]) for one in regions
    )


def task_texts(tasks: Sequence[Record], key: Column | None, problems: list[Problem]) -> Iterator[Annotated]:
    """A text for each field of each task's data that the project has labels on."""
    chosen = [(task, results) for task in tasks if (results := _results(task, problems)) is not None]
    targets = sorted({str(one.get("to_name")) for _, results in chosen for one in results}) or [""]
    if key in targets:
        targets = [str(key)]
    for task, results in chosen:
        for target in targets:
            own = [one["value"] for one in results if str(one.get("to_name")) == target]
            spans = spans_of(own, task)
            # A text's element usually has the name of its field, but need not.
            text = task.fields["data"].get(target) if key is None or len(targets) > 1 else None
            if not isinstance(text, str) and len(targets) > 1:
                found = (
                    f"the labels are on the elements {', '.join(targets)}, and no field is called {target}"
                )
                raise task.error(f"{found}; give each field of the data its element's name")
            if not isinstance(text, str) and (text := task.text(key)) is None:
                raise task.lacks_text(key=key)
            yield Annotated(task, text, spans)


def chosen_rows(rows: Sequence[Record], problems: list[Problem]) -> list[Record]:
    """Of a task's rows the earliest counts, as it does in the full export."""
    tasks = defaultdict(list)
    for row in rows:
        if row.fields["annotation_id"] in (None, ""):
            problems.append(row.problem(SKIPPED, _UNFINISHED))
        else:
            tasks[str(row.fields.get("id", row.fields["annotation_id"])), row.text()].append(row)
    for first, *others in tasks.values():
        if others:
            problems.append(first.problem("several annotations", f"of {len(others) + 1}, the first is read"))
    return [min(own, key=lambda row: str(row.fields["annotation_id"]).zfill(20)) for own in tasks.values()]


def spans_of(regions: Sequence[Any], record: Record) -> list[Any]:
    """A taxonomy gives a region's label, as in `Place/City`, unless the region has one already."""
    labelled = {str((one.get("start"), one.get("end"))) for one in _objects(regions) if one.get("labels")}
    spans = []
    for region in regions:
        fields = region if isinstance(region, dict) else {}
        for kind in fields.keys() & _UNREAD.keys():
            found = f"these are Label Studio's {kind}, whose offsets do not count within one text"
            raise record.error(f"{found}; label it in a <Text> element, not in <{_UNREAD[kind]}>")
        if not isinstance(paths := fields.get("taxonomy"), list):
            spans.append(region)
        elif str((fields.get("start"), fields.get("end"))) not in labelled:
            labels = ["/".join(map(str, path)) if isinstance(path, list) else path for path in paths]
            spans.append({**fields, "labels": labels})
    return spans


def _results(task: Record, problems: list[Problem]) -> list[dict[str, Any]] | None:
    """The regions of the task's chosen annotation, without its relations and choices."""
    finished = [one for one in _annotations(task) if not one.get("was_cancelled") and not one.get("skipped")]
    if not finished:
        problems.append(task.problem(SKIPPED, _UNFINISHED))
        return None
    if len(finished) > 1:
        message = f"of {len(finished)}, the one marked as ground truth or else the first is read"
        problems.append(task.problem("several annotations", message))
    chosen = min(finished, key=lambda one: not one.get("ground_truth"))
    return [result for result in _objects(chosen.get("result")) if holds_regions([result.get("value")])]


def _annotations(task: Record) -> list[dict[str, Any]]:
    return _objects(task.fields.get("annotations") or task.fields.get("completions"))


def _objects(value: object) -> list[dict[str, Any]]:
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []
