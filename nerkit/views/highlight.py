"""Text with its entities marked, however they nest. `nerkit tag` imports this, so it stays light."""

import heapq
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO

from nerkit.documents import Document, Entity
from nerkit.text.offsets import with_text

# What a terminal would obey, what reverses the text after it, and what UTF-8 cannot hold.
_UNSHOWABLE = re.compile(
    "[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|\r(?!\n)"
)


class Colour(NamedTuple):
    hue: int
    ansi: str


_USUAL = {
    "PER": Colour(265, "35"),
    "ORG": Colour(205, "34"),
    "LOC": Colour(135, "32"),
    "MISC": Colour(45, "33"),
    "DATE": Colour(175, "36"),
    "TIME": Colour(230, "96"),
    "MONEY": Colour(80, "92"),
    "PERCENT": Colour(320, "95"),
}


class Edge(NamedTuple):
    entity: Entity
    opens: bool


def colour_of(label: str) -> Colour:
    """A label has the same colour in every document, with no need to know the other labels."""
    return _USUAL.get(label) or list(_USUAL.values())[zlib.crc32(ascii(label).encode()) % len(_USUAL)]


def visible(text: str) -> str:
    """Users' text with its control characters spelt out."""
    return _UNSHOWABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR")


def styled(text: str, ansi: str, colour: bool) -> str:
    return f"\x1b[{ansi}m{text}\x1b[0m" if colour and ansi and text else text


def caption(entity: Entity) -> str:
    return entity.label if entity.id is None else f"{entity.label}={entity.id}"


def pieces(text: str, entities: Iterable[Entity]) -> Iterator[str | Edge]:
    """The text, cut at the entities' edges. Edges nest, so an entity that crosses another comes in parts."""
    waiting = sorted((entity.start, -entity.end, order, entity) for order, entity in enumerate(entities))
    holders: list[tuple[int, Entity]] = []
    at = 0
    while waiting or holders:
        if holders and (not waiting or holders[-1][0] <= waiting[0][0]):
            edge, entity = holders.pop()
            opens = False
        else:
            edge, _, order, entity = heapq.heappop(waiting)
            end = min(entity.end, holders[-1][0]) if holders else entity.end
            if end < entity.end:
                heapq.heappush(waiting, (end, -entity.end, order, entity))
            holders.append((end, entity))
            opens = True
        yield text[at:edge]
        yield Edge(entity, opens)
        at = edge
    yield text[at:]


def bracketed(text: str, entities: Iterable[Entity], colour: bool) -> str:
    """As in `[[Oslo|LOC] University|ORG]`, which needs no colour to be read."""
    parts, styles = [], [""]
    for piece in pieces(text, entities):
        if isinstance(piece, str):
            parts.append(styled(visible(piece), styles[-1], colour))
            continue
        ansi = colour_of(piece.entity.label).ansi
        if piece.opens:
            styles.append(f"1;{ansi}")
            parts.append(styled("[", ansi, colour))
        else:
            styles.pop()
            parts.append(styled(f"|{visible(caption(piece.entity))}]", ansi, colour))
    return "".join(parts)


def pretty(document: Document, colour: bool) -> str:
    """A document for the terminal, with a line end."""
    document = with_text(document)
    return bracketed(document.text or "", document.entities(), colour).removesuffix("\n") + "\n"
