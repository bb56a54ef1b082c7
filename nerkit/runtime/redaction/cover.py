"""Overlapping stretches of a text, made into ones that hide the same words and do not overlap."""

import re
from collections.abc import Iterable
from itertools import filterfalse

import regex

from nerkit.documents import Entity
from nerkit.runtime.redaction.finding import Found, is_person
from nerkit.runtime.redaction.words import ORDINARY, ROLES, normal

_FREE = re.compile(b"\0+")
_WORDS = regex.compile(r"[\p{L}\p{N}](?:[^\t\r\n]*[\p{L}\p{M}\p{N}])?")
_WITHIN_NAME = frozenset(" \xa0-‐‑'’·_")


class Cover:
    """What is added first is kept whole, and what is added later gets the words that are left.

    An entity that has grown by a neighbour keeps its former text as its `id`.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self._taken = bytearray(len(text))
        self._starting: dict[int, Entity] = {}
        self._ending: dict[int, Entity] = {}

    @classmethod
    def of(cls, text: str, found: Found) -> "Cover":
        """A cue overrules the tagger's label for the same words, as in `Name: Paris Okafor`."""
        cover, cued = cls(text), {entity[:2]: entity for entity in found.cued}
        cover.add(found.contacts)
        tagged = (each if is_person(each.label) else cued.get(each[:2], each) for each in found.tagged)
        cover.add(filterfalse(cover._is_caption, tagged))
        cover.add([*found.cued, *filterfalse(cover._is_caption, found.suspected)], joining=True)
        return cover

    def entities(self) -> list[Entity]:
        return sorted(self._starting.values())

    def add(self, entities: Iterable[Entity], joining: bool = False) -> None:
        """With `joining`, a new piece becomes part of a neighbour that has its label."""
        for entity in entities:
            for free in [match.span() for match in _FREE.finditer(self._taken, entity.start, entity.end)]:
                is_whole = free == entity[:2]
                pieces = [free] if is_whole else [match.span() for match in _WORDS.finditer(self.text, *free)]
                for start, end in pieces:
                    piece = Entity(start, end, entity.label, self.text[start:end])
                    self._put(self._joined(piece) if joining else piece)

    def _is_caption(self, entity: Entity) -> bool:
        """Such as `Tenant` in `Tenant: Dana Reyes`."""
        word = normal(entity.text)
        return (word in ROLES or word in ORDINARY) and self.text.startswith(":", entity.end) and len(word) > 2

    def _put(self, entity: Entity) -> None:
        self._taken[entity.start : entity.end] = b"\1" * (entity.end - entity.start)
        self._starting[entity.start] = self._ending[entity.end] = entity

    def _joined(self, piece: Entity) -> Entity:
        """The piece with such neighbours, which are taken out."""
        start, end, label, *_ = piece
        before = self._ending.get(start) or (self._is_gap(start - 1) and self._ending.get(start - 1))
        after = self._starting.get(end) or (self._is_gap(end) and self._starting.get(end + 1))
        for other in before, after:
            if other and other.label == label:
                del self._starting[other.start], self._ending[other.end]
                start, end = min(start, other.start), max(end, other.end)
                piece = Entity(start, end, label, self.text[start:end], id=other.id or other.text)
        return piece

    def _is_gap(self, place: int) -> bool:
        return self.text[place : place + 1] in _WITHIN_NAME
