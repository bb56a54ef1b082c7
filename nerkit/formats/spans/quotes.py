"""Checking offsets against a text, by what each span quotes of it. An entity's `text` is that, or empty."""

from bisect import bisect_left
from collections.abc import Sequence

from nerkit.documents import Entity


def fault(entity: Entity, text: str) -> str | None:
    """What is wrong with an entity's offsets, if anything is."""
    start, end, label, quoted, _, _ = entity
    if not 0 <= start <= end <= len(text):
        return f"{label} at {start}:{end} is not within the text's {len(text)} characters"
    if _differs(quoted, text[start:end]):
        return f"{label} at {start}:{end} is {text[start:end][:60]!r}, but the span says {quoted[:60]!r}"
    return None


def misfits(entities: Sequence[Entity], text: str) -> int:
    """How much speaks against these offsets."""
    count = 0
    for entity in entities:
        found = text[entity.start : entity.end]
        count += 10 * bool(fault(entity, text)) + (found != found.strip())
        pairs = (text[edge - 1 : edge + 1] for edge in entity[:2])
        count += sum(len(pair) == 2 and pair.isascii() and pair.isalnum() for pair in pairs)
    return count


def from_utf16(entities: Sequence[Entity], text: str) -> list[Entity]:
    """Java and JavaScript count a character beyond U+FFFF, such as an emoji, as two."""
    wide = [at for at, character in enumerate(text) if character > "\uffff"]
    units = [at + before for before, at in enumerate(wide)]
    return [
        entity._replace(
            start=entity.start - bisect_left(units, entity.start),
            end=entity.end - bisect_left(units, entity.end),
        )
        for entity in entities
    ]


def _differs(quoted: str, found: str) -> bool:
    """Tools trim their quotations, and Label Studio spells a line break as `\\n`."""
    if not quoted or quoted == found:
        return False
    return quoted.replace("\\n", " ").split() != found.replace("\\n", " ").split()
