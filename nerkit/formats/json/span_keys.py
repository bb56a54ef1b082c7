"""Which keys hold a file's spans. A labelling tool keeps the keys that it was given beside its own."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Any

from nerkit.errors import Problem
from nerkit.formats.json import label_studio
from nerkit.formats.json.annotations import listed
from nerkit.formats.json.records import Record

OWN_KEY = "entities"
_USUAL_KEYS = (OWN_KEY, "ents", "spans", "label", "labels", "annotations")
PRODIGY, DOCCANO, LABEL_STUDIO = "Prodigy", "doccano", "Label Studio"

Held = dict[str, list[Any]]  # all the spans under each key


def tool_of(record: Record) -> str:
    """The tool that wrote a record, where a key that it always adds shows that."""
    fields = record.fields
    if label_studio.is_row(record):
        return LABEL_STUDIO
    if fields.get("answer") in ("accept", "reject", "ignore"):
        return PRODIGY
    return DOCCANO if "Comments" in fields else ""


def span_keys(record: Record) -> Held:
    """The record's keys that hold spans, or are empty and have a usual name for them."""
    held = {}
    for key, value in record.fields.items():
        if isinstance(value, list | dict) and (key in _USUAL_KEYS or label_studio.holds_regions(value)):
            spans = listed(value)
            if spans is not None and all(isinstance(span, dict | list) for span in spans):
                held[key] = spans
    if OWN_KEY not in held and record.fields.get(OWN_KEY) is not None and not record.token_key():
        held[OWN_KEY] = spans_under(record, OWN_KEY)  # to be refused as no span
    return held


def spans_under(record: Record, key: str) -> list[Any]:
    """What a key holds, as a list. Anything else is taken for a lone span, to be read or refused."""
    if (value := record.fields.get(key)) is None:
        return []
    spans = listed(value)
    return [value] if spans is None else spans


def are_predicted(spans: Sequence[Any]) -> bool:
    return bool(spans) and all(isinstance(span, dict) and "score" in span for span in spans)


def chosen_keys(records: Sequence[Record], tool: str, problems: list[Problem]) -> list[str]:
    """The keys that count in all of these records, which one tool wrote."""
    held: Held = defaultdict(list)
    owned = list(map(span_keys, records))
    for key, spans in chain.from_iterable(own.items() for own in owned):
        held[key] += spans
    keys = _tools_own(held, tool) or [key for key, spans in held.items() if spans] or list(held)
    # Label Studio has a key for each set of labels, and joined files may each have their own.
    if not all(label_studio.holds_regions(held[key]) for key in keys):
        for record, own in zip(records, owned, strict=True):
            if len(rivals := [key for key in keys if key in own]) > 1:
                keys = [key for key in keys if key not in rivals] + [_settled(rivals, held, record)]
    if any(record.fields.get(f"input_{OWN_KEY}") for record in records):
        held[f"input_{OWN_KEY}"] = [None]
    for key in (key for key, spans in held.items() if spans and key not in keys):
        problems.append(passed_over(key, keys, records[0].source))
    return keys


def passed_over(key: str, read: Sequence[str], source: str) -> Problem:
    message = f"{' and '.join(map(repr, read))} is read, and {key!r} is not; --tag-column names another key"
    return Problem("other spans", message, source)


def _tools_own(held: Held, tool: str) -> list[str]:
    if tool == PRODIGY and ("spans" in held or are_predicted(held.get(OWN_KEY, []))):
        return ["spans"]
    if tool == DOCCANO:  # it writes `entities` for projects with relations or intents
        is_own = any("start_offset" in span for span in held.get(OWN_KEY, []) if isinstance(span, dict))
        return [OWN_KEY] if is_own else ["label"] * ("label" in held)
    if tool == LABEL_STUDIO:
        return [key for key, spans in held.items() if label_studio.holds_regions(spans)] or ["label"]
    return []


def _settled(rivals: list[str], held: Held, record: Record) -> str:
    """Of keys that stand in one record, the one that people wrote."""
    keys = [key for key in rivals if not (key == OWN_KEY and are_predicted(held[key]))]
    if "ents" in keys and isinstance(record.fields.get("spans"), dict):  # spaCy's, for other components
        keys = [key for key in keys if key != "spans"]
    if any(held[key] != held[keys[0]] for key in keys):
        found = f"the keys {' and '.join(map(repr, keys))} hold different spans"
        raise record.error(f"{found}; name the one that is right with --tag-column")
    return keys[0]
