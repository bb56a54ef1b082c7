"""Tags as a way to write spans: IO, IOB1, BIO, and BIOES with its other spellings, BILOU and BMES."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from nerkit.documents import Span

OUTSIDE = "O"
UNKNOWN = "?"
UNNAMED = "SPAN"  # the label of bare B/I/O or B/M/E/S tags, as in word segmentation

# The letters for an entity's first, inner and last token, and for its only one.
LETTERS = {"io": "IIII", "iob1": "IIII", "bio": "BIIB", "bioes": "BIES", "bilou": "BILU", "bmes": "BMES"}

_ROLES = {"B": "B", "I": "I", "M": "I", "E": "E", "L": "E", "S": "S", "U": "S"}
_PREFIXED = re.compile(r"([BIMELSU])[-_] *(.+)", re.IGNORECASE | re.ASCII)
_OUTSIDES = dict.fromkeys([OUTSIDE, UNKNOWN, "o", "0", "_", "-"], None)


class Tag(NamedTuple):
    letter: str
    label: str

    @property
    def role(self) -> str:
        """The letter as BIOES has it."""
        return _ROLES[self.letter]


Meanings = Mapping[str, Tag | None]  # None for the tags that stand outside entities


class Illegal(NamedTuple):
    """`tag`, on this token, cannot follow `previous`. Beyond a sentence's ends the tag is `O`."""

    token: int
    previous: str
    tag: str


def encode(spans: Iterable[Span], length: int, scheme: str = "bio") -> list[str]:
    """The tags of a sentence whose spans are in order and do not overlap."""
    first, inner, last, only = list(LETTERS[scheme])
    tags = [OUTSIDE] * length
    for start, end, label, _, _ in spans:
        if end - start == 1:
            tags[start] = f"{only}-{label}"
        else:
            tags[start:end] = f"{first}-{label}", *[f"{inner}-{label}"] * (end - start - 2), f"{last}-{label}"
        if scheme == "iob1" and start and tags[start - 1][2:] == label:
            tags[start] = f"B-{label}"
    return tags


def is_entity_tag(text: str) -> bool:
    return text == OUTSIDE or _PREFIXED.fullmatch(text) is not None


def interpret(counts: Mapping[str, int]) -> dict[str, Tag | None] | None:
    """What each tag of a column means, with None for those outside entities.

    Tags that do not go with the rest are left out. The whole answer is None if the tags do not mark
    entities, as with parts of speech.
    """
    marks = {tag: count for tag, count in counts.items() if tag not in _OUTSIDES}
    prefixed = {tag: Tag(match[1].upper(), match[2]) for tag in marks if (match := _PREFIXED.fullmatch(tag))}
    if prefixed and 2 * sum(marks[tag] for tag in prefixed) >= sum(marks.values()):
        return {**_OUTSIDES, **prefixed}
    letters = {tag.upper() for tag in marks}
    if letters <= _ROLES.keys() and letters & {"B", "I"}:
        return {**_OUTSIDES, **{tag: Tag(tag.upper(), UNNAMED) for tag in marks}}
    if OUTSIDE in counts or counts.keys() == {UNKNOWN}:
        return unprefixed(marks)
    return None


def unprefixed(tags: Iterable[str]) -> dict[str, Tag | None]:
    """The meanings of tags that are plain labels: a run of one label is an entity."""
    return {**{tag: Tag("I", tag) for tag in tags}, **_OUTSIDES}


def has_prefixes(meanings: Meanings) -> bool:
    return any(meaning and meaning.label != tag for tag, meaning in meanings.items())


def detect(tags: Sequence[str], meanings: Meanings) -> str:
    """The scheme that most of a column's tags follow."""
    letters: Counter[str] = Counter()
    for tag, count in Counter(tags).items():
        if meaning := meanings[tag]:
            letters[meaning.letter] += count
    # In these schemes each entity has one closing tag, so a few strays in a BIO file do not count.
    if 4 * sum(letters[letter] for letter in "MESLU") > letters["B"]:
        return "bmes" if letters["M"] else "bilou" if letters["L"] or letters["U"] else "bioes"
    if not letters["B"]:
        return "io" if letters else "bio"
    openers: Counter[str] = Counter()
    for (previous, tag), count in Counter(zip([OUTSIDE, *tags], tags, strict=False)).items():
        before, meaning = meanings[previous], meanings[tag]
        if meaning and (before is None or before.label != meaning.label):
            openers[meaning.letter] += count
    return "iob1" if openers["I"] > 4 * openers["B"] else "bio"


def decode(
    tags: Sequence[str], meanings: Meanings, scheme: str, strict: bool = False
) -> tuple[list[Span], list[Illegal]]:
    """The spans of a sentence, and the transitions that `scheme` forbids.

    By conlleval's rule, an entity begins or ends wherever its tags cannot go on. With `strict`, an entity
    that begins or ends illegally is left out.
    """
    must_open = LETTERS[scheme][0] == "B"
    must_close = LETTERS[scheme][2] != "I"
    spans: list[Span] = []
    illegal: list[Illegal] = []
    start, label, role, legal = 0, "", "", True  # `role` is the last tag's, or empty outside entities
    padded = [*tags, OUTSIDE]  # so that index -1 is outside too
    for token, meaning in enumerate(map(meanings.__getitem__, padded)):
        if meaning is None and not role:
            continue
        next_role = _ROLES[meaning.letter] if meaning else ""
        if meaning and role in ("B", "I") and next_role in ("I", "E") and meaning.label == label:
            role = next_role
            continue
        unclosed = must_close and role in ("B", "I")
        unopened = must_open and next_role in ("I", "E")
        if unclosed or unopened:
            illegal.append(Illegal(min(token, len(tags) - 1), padded[token - 1], padded[token]))
        if role and not (strict and (unclosed or not legal)):
            spans.append(Span(start, token, label))
        start, label, role, legal = token, meaning.label if meaning else "", next_role, not unopened
    return spans, illegal
