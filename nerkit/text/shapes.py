"""A text's shape: each code point replaced by a Latin-1 character that stands for its kind.

ASCII stands for itself and for its full-width forms. Patterns written against shapes thus serve every
script and keep the text's offsets, and `re` runs them faster than any engine runs Unicode classes.
"""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from nerkit.arrays import Array
from nerkit.text.ranges import HAN
from nerkit.text.words import Translation

Flags = NDArray[np.bool_]

CAPITAL, SMALL, CASELESS = "Ààª"
UNSPACED = "§"  # Han and the other scripts written without spaces, whose every character is a token
MARK = "¨"  # part of a word, such as a combining accent
MODIFIER = "°"  # clings to the character before it, such as a skin tone
JOINER = "÷"
STOP = "¶"  # ends a sentence with no space after it
CLOSER, ELLIPSIS, SYMBOL = "»·¤"

_HAN_RANGES = re.findall("(.)-(.)", HAN)
_UNSPACED_NAME = re.compile(
    "IDEOGRAPHIC|HIRAGANA|KATAKANA|HALFWIDTH KATAKANA|BOPOMOFO|THAI|LAO|KHMER|MYANMAR"
)
_BY_CHARACTER = {
    character: shape
    for shape, characters in {
        "\n": "\n\x85\u2028\u2029",
        "'": "’",
        "-": "‐‑",
        STOP: "。｡！？।॥؟۔።။",
        MARK: "\xad\u200c",
        JOINER: "\u200d",
        MODIFIER: "\u20e3\u3099\u309a\uff9e\uff9f🏻🏼🏽🏾🏿",
        ELLIPSIS: "…",
    }.items()
    for character in characters
}
_BY_CATEGORY = {
    **dict.fromkeys(["Lu", "Lt"], CAPITAL),
    **dict.fromkeys(["Lo", "Lm", "Nl"], CASELESS),
    **dict.fromkeys(["Mn", "Mc", "Me"], MARK),
    **dict.fromkeys(["Pe", "Pf"], CLOSER),
    "Ll": SMALL,
    "Nd": "0",
}


def _shape_of(character: str) -> str:
    if character in _BY_CHARACTER:
        return _BY_CHARACTER[character]
    if character.isspace():
        return " "
    if "!" <= character <= "~":
        return character
    if "！" <= character <= "～":
        return unicodedata.normalize("NFKC", character)
    if any(first <= character <= last for first, last in _HAN_RANGES):
        return UNSPACED
    name = unicodedata.name(character, "")
    shape = _BY_CATEGORY.get(unicodedata.category(character), SYMBOL)
    if name.startswith(("VARIATION SELECTOR", "TAG ")):
        return MODIFIER
    return UNSPACED if shape == CASELESS and _UNSPACED_NAME.match(name) else shape


shape = Translation(_shape_of)

# Two neighbours hold together if the first one's `_HOLDS` is above the second one's `_NEEDS`.
_CLINGING = MARK + JOINER + MODIFIER
_WORD = "".join(filter(str.isalnum, map(chr, range(128)))) + CAPITAL + SMALL + CASELESS + MARK + JOINER
_ALL = list(map(chr, range(256)))
_HOLDS = bytes(2 if kind in _WORD else 0 if kind in " \n" else 1 for kind in _ALL)
_NEEDS = bytes(0 if kind in _CLINGING else 1 if kind in _WORD else 2 for kind in _ALL)


def atom_starts(shapes: str) -> tuple[Flags, Flags]:
    """Where atoms start, and where there is no white space. `shapes` must begin with white space.

    An atom is a run of letters and digits, or any other single character with the marks that cling to it.
    """
    data = shapes.encode("latin-1")
    holds = np.frombuffer(data.translate(_HOLDS), np.uint8)
    needs = np.frombuffer(data.translate(_NEEDS), np.uint8)
    visible = holds.astype(np.bool_)
    starts = visible.copy()
    starts[1:] &= holds[:-1] <= needs[1:]
    return starts, visible


def edges_of(is_start: Flags, visible: Flags) -> tuple[Array, Array]:
    """The starts and the ends of the pieces that begin at `is_start`, in a text that ends in white space."""
    return is_start.nonzero()[0], (visible[:-1] & (is_start[1:] | ~visible[1:])).nonzero()[0] + 1
