"""A record's spans as entities, in any of the spellings that tools and data sets have."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from nerkit.documents import Entity
from nerkit.errors import Problem
from nerkit.formats.json.records import Record
from nerkit.formats.spans.quotes import fault, from_utf16, misfits

_ENDINGS = ("", "_offset", "_idx", "_index", "_pos", "_char")
_START_KEYS = (*(f"start{ending}" for ending in _ENDINGS), "begin")
_END_KEYS = tuple(f"end{ending}" for ending in _ENDINGS)
_LABEL_KEYS = ("label", "labels", "type", "entity_group", "entity_type", "label_type", "tag", "entity")
_QUOTE_KEYS = ("entity", "mention", "word", "value", "name", "span", "surface", "entity_text", "entity_name")
_NEAR = 40  # characters
_NO_LABEL = ""  # of a span that says only that something may be there


class Annotated(NamedTuple):
    """A text, and the spans that count for it as the file writes them."""

    record: Record
    text: str
    spans: list[Any]
    prefers_utf16: bool = False  # its tool counts so, in some versions


def listed(spans: object) -> list[Any] | None:
    """The spans that a key holds, if it is a collection of some."""
    if not isinstance(spans, dict):
        return spans if isinstance(spans, list) else None
    groups = list(spans.values())
    if all(isinstance(group, list) for group in groups):
        if spans.keys() & _START_KEYS:  # a list for each field, as in Hugging Face data sets
            return [dict(zip(spans, fields, strict=True)) for fields in zip(*groups, strict=False)]
        return [span for group in groups for span in group]  # spaCy's span groups
    if all(
        isinstance(group, dict) and all(isinstance(one, list) for one in group.values()) for group in groups
    ):
        return [  # CLUENER's {label: {quotation: [[start, end]]}}
            {"label": label, "text": quoted, **dict(zip(("start", "end"), _pair(edges), strict=False))}
            for label, mentions in spans.items()
            for quoted, places in mentions.items()
            for edges in places
        ]
    return None


def entities_of(annotated: Sequence[Annotated], problems: list[Problem]) -> list[list[Entity]]:
    """Each text's entities, in code points and without their ends. Some may have no label."""
    found = [[entity for span in one.spans for entity in _parsed(span, one, problems)] for one in annotated]
    pairs = [
        (one.text, entity) for one, entities in zip(annotated, found, strict=True) for entity in entities
    ]
    if 2 * sum(_quotes_its_end(entity, text) for text, entity in pairs) > len(pairs):
        found = [[entity._replace(end=entity.end + 1) for entity in entities] for entities in found]
        message = "the spans' own texts show that an end is the last character, so one is added to each"
        problems.append(Problem("inclusive ends", message, annotated[0].record.source))
    return [_checked(entities, one, problems) for entities, one in zip(found, annotated, strict=True)]


def _quotes_its_end(entity: Entity, text: str) -> bool:
    start, end, _, quoted, _, _ = entity
    return len(quoted) == end + 1 - start > 0 and text.startswith(quoted, start) and not quoted[-1].isspace()


def _checked(entities: list[Entity], one: Annotated, problems: list[Problem]) -> list[Entity]:
    text = one.text
    if entities and not text.isascii() and max(text) > "\uffff":
        converted = from_utf16(entities, text)
        # A tool may count either way, depending on its version and on where the spans came from.
        gain = misfits(entities, text) - misfits(converted, text)
        likelier = gain >= 0 if one.prefers_utf16 else gain > 0 and bool(entities[0].text)
        if likelier and converted != entities:
            entities = converted
            problems.append(one.record.problem("UTF-16 offsets", "they are changed to code points"))
    for entity in entities:
        if found := fault(entity, text):
            raise one.record.error(f"{found}; offsets count code points, the end excluded")
    return entities


def _parsed(span: object, one: Annotated, problems: list[Problem]) -> Iterator[Entity]:
    """One entity for each of a span's labels."""
    match span:
        case [start, end, label, *_]:
            fields: dict[str, Any] = {"start": start, "end": end, "label": label}
        case dict():
            fields = span
        case _:
            fields = {}
    start, end = _offset(_first(fields, _START_KEYS)), _offset(_first(fields, _END_KEYS))
    names = named if isinstance(named := _first(fields, _LABEL_KEYS), list) else [named]
    labels = [" ".join(str(name).split()) if isinstance(name, str | int) else "" for name in names]
    if start is None or end is None or not all(labels):
        shown = json.dumps(span, ensure_ascii=False, default=str)[:100]
        raise one.record.error(
            f'{shown} is not a span; it needs whole numbers "start" and "end", and a "label"'
        )
    if not labels or fields.get("answer") in ("reject", "ignore"):
        kind = "rejected span" if labels else "span without a label"
        message = f"{one.text[start:end][:60]!r} at {start}:{end} is left out, and its tokens are unknown"
        problems.append(one.record.problem(kind, message))
        labels = [_NO_LABEL]
    score, identifier = fields.get("score"), fields.get("id")
    for label in labels:
        yield Entity(
            start,
            end,
            label,
            _quotation(fields, one.text, start, end),
            float(score) if isinstance(score, int | float) and 0 <= score <= 1 else None,
            identifier if isinstance(identifier, str) else None,
        )


def _quotation(fields: dict[str, Any], text: str, start: int, end: int) -> str:
    """Keys other than `text` may hold a label or a normal form, so they count only if they are near."""
    if isinstance(quoted := fields.get("text"), str):
        return quoted
    for quoted in map(fields.get, _QUOTE_KEYS):
        if isinstance(quoted, str) and 0 <= len(quoted) - (end - start) <= 1:
            is_recased = quoted != text[start:end] and quoted.lower() == text[start:end].lower()
            if not is_recased and quoted in text[max(start - _NEAR, 0) : end + _NEAR]:
                return quoted
    return ""


def _first(fields: dict[str, Any], keys: Sequence[str]) -> object:
    for key in keys:
        if key in fields:
            return fields[key]
    return None


def _pair(edges: object) -> list[Any]:
    return edges if isinstance(edges, list) else []


def _offset(value: object) -> int | None:
    """Spreadsheets and data frames turn 4 into "4" or 4.0."""
    if isinstance(value, str) and value.isdecimal() and len(value) < 20:
        return int(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else None
