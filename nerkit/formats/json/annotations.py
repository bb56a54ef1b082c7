"""A record's entities, as nerkit, spaCy, Prodigy, doccano and Label Studio write them."""

import json
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any

from nerkit.documents import Entity
from nerkit.errors import Problem
from nerkit.formats.json.records import Record

_SPAN_KEYS = ("entities", "ents", "spans", "label", "labels", "annotations")
_DOCCANO_KEYS = ("label", "labels", "annotations")


def span_key(record: Record) -> str | None:
    """The key of the record's character spans: the first that has some, unless `entities` says none."""
    if record.fields.get("entities") is not None and not record.token_key():
        return "entities"
    empty = None
    for key in _SPAN_KEYS:
        spans = _listed(record.fields.get(key))
        if spans is not None and all(isinstance(span, dict | list) for span in spans):
            if spans or key == "entities":
                return key
            empty = empty or key
    # Label Studio's JSON-MIN uses whatever name the project gave its labels.
    for key, spans in record.fields.items():
        if isinstance(spans, list) and spans and isinstance(spans[0], dict) and "labels" in spans[0]:
            return key
    return empty


def spans_under(record: Record, key: str | None) -> list[Any]:
    """What a key holds, as a list. Anything else is taken for a lone span, to be read or refused."""
    if key is None or (value := record.fields.get(key)) is None:
        return []
    spans = _listed(value)
    return [value] if spans is None else spans


def _listed(spans: object) -> list[Any] | None:
    if isinstance(spans, dict) and all(isinstance(group, list) for group in spans.values()):
        return [span for group in spans.values() for span in group]  # spaCy's span groups
    return spans if isinstance(spans, list) else None


def reason_to_skip(record: Record) -> str | None:
    """Why a record's text was never annotated, if it was not. Its words must not be learnt as `O`."""
    if (answer := record.fields.get("answer")) in ("reject", "ignore"):
        return f"its answer is {answer!r}"
    if _is_task(record) and not _finished(record):
        return "it has no finished annotation"
    return None


def _is_task(record: Record) -> bool:
    return isinstance(record.fields.get("data"), dict) and "entities" not in record.fields


def _finished(record: Record) -> list[dict[str, Any]]:
    """A Label Studio task's annotations, with any marked as ground truth first."""
    found = _listed(record.fields.get("annotations") or record.fields.get("completions")) or []
    finished = [one for one in found if isinstance(one, dict) and not one.get("was_cancelled")]
    return sorted(finished, key=lambda one: not one.get("ground_truth"))


def is_annotated(record: Record) -> bool:
    return _is_task(record) or "answer" in record.fields or span_key(record) is not None


def entities_of(record: Record, text: str, problems: list[Problem]) -> list[Entity]:
    """The record's entities, in code points, checked against its text."""
    key = span_key(record)
    spans = _task_spans(record, problems) if _is_task(record) else spans_under(record, key)
    entities = [entity for span in spans for entity in _parsed(span, record)]

    if entities and not text.isascii() and max(text) > "\uffff":
        doccano = (isinstance(spans[0], list) and key in _DOCCANO_KEYS) or "start_offset" in spans[0]
        converted = _from_utf16(entities, text)
        # Either tool may count either way, depending on its version and on where the spans came from.
        gain = _misfits(entities, text) - _misfits(converted, text)
        likelier = gain >= 0 if doccano else gain > 0 and bool(entities[0].text)
        if likelier and converted != entities:
            entities = converted
            problems.append(record.problem("UTF-16 offsets", "they are changed to code points"))

    for start, end, label, quoted, _, _ in entities:
        if not 0 <= start <= end <= len(text):
            fault = f"is not within the text's {len(text)} characters"
        elif _differs(quoted, text[start:end]):
            fault = f"is {text[start:end][:60]!r}, but the span says {quoted[:60]!r}"
        else:
            continue
        raise record.error(f"{label} at {start}:{end} {fault}; offsets count code points, the end excluded")
    return entities


def _task_spans(record: Record, problems: list[Problem]) -> list[Any]:
    """The spans of a Label Studio task, without its relations."""
    chosen, *others = _finished(record)
    if others:
        message = f"of {len(others) + 1}, the one marked as ground truth or else the first is read"
        problems.append(record.problem("several annotations", message))
    results = [result for result in _listed(chosen.get("result")) or [] if isinstance(result, dict)]
    values = [result.get("value") for result in results]
    return [value for value in values if isinstance(value, dict) and "labels" in value]


def _parsed(span: object, record: Record) -> Iterator[Entity]:
    """One entity for each of a span's labels. Its `text` is the span's own quotation, or empty."""
    match span:
        case [start, end, label, *_]:
            fields: dict[str, Any] = {"start": start, "end": end, "label": label}
        case dict():
            fields = span
        case _:
            fields = {}
    start, end = (_offset(fields.get(edge, fields.get(f"{edge}_offset"))) for edge in ("start", "end"))
    named = next((fields[key] for key in ("label", "labels", "type", "entity_group") if key in fields), None)
    names = named if isinstance(named, list) else [named]
    labels = [" ".join(str(name).split()) if isinstance(name, str | int) else "" for name in names]
    if start is None or end is None or not labels or not all(labels):
        shown = json.dumps(span, ensure_ascii=False)[:100]
        raise record.error(f'{shown} is not a span; it needs whole numbers "start" and "end", and a "label"')
    quoted, score, identifier = fields.get("text"), fields.get("score"), fields.get("id")
    for label in labels:
        yield Entity(
            start,
            end,
            label,
            quoted if isinstance(quoted, str) else "",
            float(score) if isinstance(score, int | float) and 0 <= score <= 1 else None,
            identifier if isinstance(identifier, str) else None,
        )


def _offset(value: object) -> int | None:
    """Spreadsheets and data frames turn 4 into "4" or 4.0."""
    if isinstance(value, str) and value.isdecimal() and len(value) < 20:
        return int(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else None


def _from_utf16(entities: Sequence[Entity], text: str) -> list[Entity]:
    wide = [at for at, character in enumerate(text) if character > "\uffff"]
    units = [at + before for before, at in enumerate(wide)]
    return [
        entity._replace(
            start=entity.start - bisect_left(units, entity.start),
            end=entity.end - bisect_left(units, entity.end),
        )
        for entity in entities
    ]


def _misfits(entities: Sequence[Entity], text: str) -> int:
    """How much speaks against these offsets."""
    count = 0
    for start, end, _, quoted, _, _ in entities:
        found = text[start:end]
        count += 10 * (end > len(text) or _differs(quoted, found)) + (found != found.strip())
        pairs = (text[edge - 1 : edge + 1] for edge in (start, end))
        count += sum(len(pair) == 2 and pair.isascii() and pair.isalnum() for pair in pairs)
    return count


def _differs(quoted: str, found: str) -> bool:
    """Label Studio trims its quotations, and spells a line break as `\\n`."""
    if not quoted or quoted == found:
        return False
    return quoted.replace("\\n", " ").split() != found.replace("\\n", " ").split()
