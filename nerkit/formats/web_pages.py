"""HTML as the text that a browser shows, with a blank line between blocks."""

import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser

from nerkit.errors import NerkitError
from nerkit.formats.inputs import Input
from nerkit.formats.lines import TextFile

_UNSEEN = {"script", "style", "template", "noscript", "iframe", "datalist", "rt", "rp", "desc", "metadata"}
_VOID = set(re.findall(r"\w+", "area base br col embed hr img input link meta param source track wbr"))
_BLOCKS = set(
    re.findall(
        r"\w+",
        """address article aside blockquote body button caption center dd details dialog div dl dt fieldset
        figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol option p pre
        section select summary svg table td text textarea th title tr ul""",
    )
)
# Elements whose end tag may be left out, and the start tags that end them.
_ENDED_BY = {
    "p": _BLOCKS - {"button", "select", "svg", "textarea"},
    "li": {"li"},
    "option": {"option"},
    "tr": {"tr"},
    **dict.fromkeys(["td", "th"], frozenset(["td", "th", "tr"])),
    **dict.fromkeys(["dd", "dt"], frozenset(["dd", "dt"])),
    **dict.fromkeys(["rt", "rp"], frozenset(["rt", "rp"])),
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\f]+")


def page_inputs(file: TextFile, unit: str | None) -> Iterator[list[Input]]:
    """The page as one document, or with `unit` each of its paragraphs or lines."""
    page = _Page()
    try:
        # The space brings out the last text. `close` would too, but takes quadratic time over broken markup.
        page.feed(file.whole() + " ")
    except ValueError:
        raise NerkitError(
            "this page has too long a character number", file.source, page.getpos()[0]
        ) from None
    whole = Input("".join(page.pieces), file.source, 1, places=page.places)
    if unit in (None, "file"):
        yield [whole]
    else:
        line_at = whole.line_finder()
        parts = re.finditer(r".+" if unit == "line" else r".+(?:\n.+)*", str(whole.content))
        lines = ((part[0], line_at(part.start())) for part in parts)
        yield [Input(text, file.source, line, places=[(0, line)]) for text, line in lines]
    if page.rawdata.strip():
        message = "a tag, comment or script opens here and never closes; is the page cut short?"
        raise NerkitError(message, file.source, page.getpos()[0])


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.places: list[tuple[int, int]] = []
        self._length = 0
        self._gap = ""  # the white space that is due before any more text
        self._open: list[tuple[str, bool]] = []  # each open element, and whether it is hidden
        self._counts: Counter[str] = Counter()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        while self._open and tag in _ENDED_BY.get(self._open[-1][0], ()):
            self.handle_endtag(self._open[-1][0])
        attributes = dict(attrs)
        hides = (
            tag in _UNSEEN or "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style") or "")
        )
        if tag not in _VOID:
            self._open.append((tag, self._is_hidden() or bool(hides)))
            self._counts[tag] += 1
        if tag == "br":
            self._gap = "\n\n" if "\n" in self._gap else "\n"
        elif tag in _BLOCKS and not self._is_hidden():
            self._gap = "\n\n"

    def handle_endtag(self, tag: str) -> None:
        while self._counts[tag]:
            closed, hidden = self._open.pop()
            self._counts[closed] -= 1
            if closed in _BLOCKS and not hidden:
                self._gap = "\n\n"
            if closed == tag:
                break

    def handle_data(self, data: str) -> None:
        if self._is_hidden():
            return
        first = self.getpos()[0]
        for number, line in enumerate(_SPACES.sub(" ", data).split("\n"), first):
            if number > first and self._counts["pre"]:
                self._gap = "\n\n" if "\n" in self._gap else "\n"
            elif number > first or line.startswith(" "):
                self._gap = self._gap or " "
            if text := line.strip(" "):
                gap = self._gap if self.pieces else ""
                self.places.append((self._length + len(gap), number))
                self.pieces += gap, text
                self._length += len(gap) + len(text)
                self._gap = " " * line.endswith(" ")

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """A browser takes `<![...>` for a comment, where the base class fails on an unknown one."""
        return self.parse_bogus_comment(i)

    def _is_hidden(self) -> bool:
        return bool(self._open) and self._open[-1][1]
