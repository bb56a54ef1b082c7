"""What nerkit's HTML pages share, and the page of `nerkit tag`. A page is one file and fetches nothing."""

import html
from collections.abc import Container, Iterable
from functools import cache
from typing import TYPE_CHECKING

from nerkit.documents import Document, Entity
from nerkit.text.offsets import with_text
from nerkit.views.highlight import caption, colour_of, pieces, visible

if TYPE_CHECKING:
    from jinja2 import Environment

CLOSING = "</body>\n</html>\n"


def render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined  # only pages wait for it

    return Environment(
        loader=PackageLoader("nerkit.views"),
        autoescape=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )


def opening(title: str) -> str:
    return render("opening.html", title=title, sheets=["page.css"])


def marked(text: str, entities: Iterable[Entity], wrong: Container[Entity] = ()) -> str:
    """Text in which each entity is highlighted and followed by its label. A macro would slow `tag` down."""
    parts = []
    for piece in pieces(text, entities):
        if isinstance(piece, str):
            parts.append(html.escape(visible(piece)))
        elif piece.opens:
            entity = piece.entity
            outline = ' class="wrong"' if entity in wrong else ""
            tip = "" if entity.score is None else f' title="score {entity.score:.2f}"'
            parts.append(f'<mark style="--hue:{colour_of(entity.label).hue}"{outline}{tip}>')
        else:
            parts.append(f"<small>{html.escape(visible(caption(piece.entity)))}</small></mark>")
    return "".join(parts)


def paragraph(document: Document) -> str:
    """A tagged document, to go between `opening` and `CLOSING`. A blank one gives nothing."""
    document = with_text(document)
    if not document.text or document.text.isspace():
        return ""
    return f'<p class="text" dir="auto">{marked(document.text, document.entities())}</p>\n'
