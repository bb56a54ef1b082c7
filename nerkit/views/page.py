"""What nerkit's HTML pages share, and the page of `nerkit tag`. A page is one file and fetches nothing."""

import html
from collections.abc import Container, Iterable
from pathlib import Path

from nerkit.documents import Document, Entity
from nerkit.text.offsets import with_text
from nerkit.views.highlight import caption, colour_of, pieces, visible

CLOSING = "</body>\n</html>\n"


def escape(text: str) -> str:
    """Users' text, safe in an element or in a quoted attribute."""
    return html.escape(visible(text))


def asset(name: str) -> str:
    return (Path(__file__).parent / "assets" / name).read_text("utf-8")


def opening(title: str, extra_style: str = "") -> str:
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{asset('page.css')}{extra_style}</style>\n</head>\n<body>\n"
    )


def marked(text: str, entities: Iterable[Entity], wrong: Container[Entity] = ()) -> str:
    """Text in which each entity is highlighted and followed by its label."""
    parts = []
    for piece in pieces(text, entities):
        if isinstance(piece, str):
            parts.append(escape(piece))
        elif piece.opens:
            entity = piece.entity
            outline = ' class="wrong"' if entity in wrong else ""
            tip = "" if entity.score is None else f' title="score {entity.score:.2f}"'
            parts.append(f'<mark style="--hue:{colour_of(entity.label).hue}"{outline}{tip}>')
        else:
            parts.append(f"<small>{escape(caption(piece.entity))}</small></mark>")
    return "".join(parts)


def paragraph(document: Document) -> str:
    """A tagged document, to go between `opening` and `CLOSING`. A blank one gives nothing."""
    document = with_text(document)
    if not document.text or document.text.isspace():
        return ""
    return f'<p class="text" dir="auto">{marked(document.text, document.entities())}</p>\n'
