"""Hard-wrapped prose: line after line ends where the next word would not have fitted, and runs on."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from unicodedata import east_asian_width

_SAMPLE_LINES = 800  # as many as one read from a pipe brings
_WIDTHS = range(28, 135)  # in columns
_RAGGED = 0.88  # `fmt` and proportional fonts end a line this far along, though another word would fit
_UNSPACED = ("\u2e80", "\ua4cf")  # Chinese and Japanese may be wrapped after any character
_STOP = "[.!?。！？।؟۔]"
_SENTENCE_END = re.compile(rf"{_STOP}[\"'”’»)\]」』）]*\s*$")
_INNER_END = re.compile(rf"[^\W\d]{{2}}{_STOP}[\"'”’»)]? +[\"'“«(]?[^\W\d]|[。！？]\w")
_PAUSE = re.compile(r"[:;…，；：]\s*$")
# A bullet, an item's number, a time or date, or a speaker's or a field's name.
_FRESH_START = re.compile(r"\s*([-*•·–—]\s|\d{1,3}[.)]\s|[\[(]?\d+[-:/]\d+[-:/\]) ]|<\S+> |[A-Z]\S*: )")


def wrap_width(lines: Sequence[str]) -> int | None:
    """The width at which these lines were wrapped, if they were."""
    lines = lines[:_SAMPLE_LINES]
    lengths = sorted(_columns(line) for line in lines if line.strip())
    if len(lengths) < 3:
        return None
    width = lengths[len(lengths) * 19 // 20]  # not the longest, which may be a URL
    # A line that ends a sentence says nothing: it may end its paragraph.
    long = [(a, b) for a, b in pairwise(lines) if 2 * _columns(a) > width and b.strip()]
    unfinished = [(a, b) for a, b in long if not ends_sentence(a) and not _PAUSE.search(a[-9:])]
    full = [b for a, b in unfinished if _is_full(a, b, width) and not _FRESH_START.match(b)]
    # A few lines may be alike by chance, so among those there can be no exception.
    stops_short = sum(bool(a.strip() and b.strip()) and not ends_sentence(a) for a, b in pairwise(lines))
    needed = max(2, min(stops_short, 3), min(len(unfinished), 5), 0.75 * len(unfinished), 0.4 * len(long))
    if width not in _WIDTHS or len(full) < needed:
        return None
    # A log's lines may be all of one length too, but they start alike, and no sentence runs across them.
    openings = Counter(_first_word(line) for line in full)
    are_alike = len(full) > 3 and 2 * max(openings.values()) > len(full)
    in_mid_sentence = sum(map(_starts_in_mid_sentence, full))
    sentences = sum(len(_INNER_END.findall(line)) + ends_sentence(line) for line in full)
    runs_on = in_mid_sentence >= min(len(full) / 2, 2 + len(full) / 5) and 12 * sentences >= len(full)
    return width if runs_on and not are_alike else None


def may_go_on(line: str, width: int) -> bool:
    """If not, the line's paragraph can be tagged without waiting for the next line."""
    return _columns(line) > width * (0.7 if ends_sentence(line) else 0.4)


def runs_into(above: str, line: str, width: int) -> bool:
    """Whether the break between two lines of text that is wrapped at `width` came from wrapping."""
    if not ends_sentence(above) and line.lstrip()[:1].islower():
        return True
    is_item = _FRESH_START.match(line) and (_FRESH_START.match(above) or not _is_full(above, "", width))
    return _is_full(above, line, width) and _columns(above) < 1.25 * width and not is_item


def ends_sentence(line: str) -> bool:
    return _SENTENCE_END.search(line.rstrip()[-9:]) is not None


def _is_full(above: str, line: str, width: int) -> bool:
    return _columns(above) + 1 + _columns(_first_word(line)) > _RAGGED * width


def _starts_in_mid_sentence(line: str) -> bool:
    """In a script without capitals, any letter may."""
    first = line.lstrip()[:1]
    return first.isalpha() and not first.isupper()


def _first_word(line: str) -> str:
    word = (line.split(None, 1) or [""])[0]
    return word[0] if _UNSPACED[0] <= word <= _UNSPACED[1] else word


def _columns(text: str) -> int:
    text = text.rstrip()
    if text.isascii() or len(text) > 2 * _WIDTHS.stop:  # beyond that, no more need be known
        return len(text)
    return len(text) + sum(east_asian_width(one) in "WF" for one in text)
