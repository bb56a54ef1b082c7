"""Texts and records with a placeholder, such as `[PER_1]`, for each name and contact."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from nerkit.documents import Entity
from nerkit.errors import NerkitError
from nerkit.runtime.redaction.cover import Cover
from nerkit.runtime.redaction.finding import Found, find, is_person
from nerkit.runtime.redaction.names import Names
from nerkit.runtime.tagger import Tagger

Fields = dict[str, Any]

_ON_ONE_LINE = re.compile(r"\S+(?:[^\S\t\r\n]+\S+)*")
_PROSE = 4  # words


def check(tagger: Tagger) -> None:
    if tagger.task == "tokens":
        raise NerkitError("this model labels every token, so it cannot redact; give a model of entities")
    if tagger.min_score:
        raise NerkitError("redaction hides doubtful names too; leave out --min-score")
    if tagger.only:
        raise NerkitError(
            "redaction hides every label, since a name may get the wrong one; leave out --labels"
        )


def hidden(texts: Sequence[str], found: Sequence[Found], names: Names) -> list[list[Entity]]:
    """What to hide in each text of one document. `names` learns them all."""
    covers = [Cover.of(text, one) for text, one in zip(texts, found, strict=True)]
    names.learn(entity for cover in covers for entity in cover.entities())
    names.trust(entity for one in found for entity in [*one.tagged, *one.cued])
    for cover in covers:
        cover.add(names.mentions(cover.text), joining=True)
    entities = [cover.entities() for cover in covers]
    names.learn(entity for some in entities for entity in some)
    return entities


def redacted(texts: Sequence[str], found: Sequence[Found], names: Names) -> Iterator[str]:
    """Each text of one document. A name that runs over a line end has its placeholder on both lines."""
    for text, entities in zip(texts, hidden(texts, found, names), strict=True):
        pieces: list[str] = []
        at = 0
        for entity in entities:
            placeholder = names.placeholder(entity).replace("\\", "\\\\")
            pieces += text[at : entity.start], _ON_ONE_LINE.sub(placeholder, entity.text)
            at = entity.end
        yield "".join([*pieces, text[at:]])


def redacted_records(tagger: Tagger, records: Sequence[tuple[Fields, str]]) -> Iterator[Fields]:
    """Each record, given with the key of its text, as one document.

    Its other values lose their people and contacts, and any name that the text has. Each is read as a line of
    a form, after its key, since `phone` or `surname` says what a bare value is.
    """
    values = [list(_values(fields, key)) for fields, key in records]
    found = iter(find(tagger, [key + value for some in values for key, value in some]))
    for (fields, _), some in zip(records, values, strict=True):
        own = [_in_value(next(found), len(key), value) for key, value in some]
        yield _replaced(fields, redacted([value for _, value in some], own, Names()))


def _values(value: object, text_key: str, key: str = "") -> Iterator[tuple[str, str]]:
    """The strings and whole numbers at any depth, each after the start of its line in a form."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _values(inner, text_key, name)
    elif isinstance(value, list):
        for inner in value:
            yield from _values(inner, text_key, key)
    elif type(value) in (str, int):
        yield "" if key == text_key else f"{key.replace('_', ' ')}: ", str(value)


def _replaced(value: Any, texts: Iterator[str]) -> Any:
    """The same shape with `texts` in place of its `_values`."""
    if isinstance(value, dict):
        return {name: _replaced(inner, texts) for name, inner in value.items()}
    if isinstance(value, list):
        return [_replaced(inner, texts) for inner in value]
    if type(value) in (str, int) and (text := next(texts)) != str(value):
        return text
    return value


def _in_value(found: Found, start: int, value: str) -> Found:
    """What was found after a key that ends at `start`. Doubts count only in prose, which spares codes."""
    if not start:
        return found
    doubts = found.suspected if len(value.split()) >= _PROSE else []
    tagged, suspected = ([each for each in some if is_person(each.label)] for some in (found.tagged, doubts))

    def shifted(entities: list[Entity]) -> list[Entity]:
        return [
            Entity(max(first - start, 0), end - start, label, text)
            for first, end, label, text, *_ in entities
            if end > start
        ]

    return Found(*map(shifted, [found.contacts, tagged, found.cued, suspected]))
