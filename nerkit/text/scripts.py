"""A letter for the script of each character, so that plain patterns can find a text's stretches of each."""

import unicodedata

from nerkit.text.words import Translation

# By the first word of a letter's name in Unicode. A small letter of a cased script has "a" or "c".
_SCRIPTS = {
    "LATIN": "A",
    **dict.fromkeys(["CYRILLIC", "GREEK", "ARABIC", "HEBREW", "DEVANAGARI"], "C"),
    **dict.fromkeys(["CJK", "IDEOGRAPHIC", "BOPOMOFO"], "h"),
    **dict.fromkeys(["HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HALFWIDTH", "HANGUL"], "k"),
}
_PUNCTUATION = {",": ",", "\n": "\n", **dict.fromkeys("。！？", "¶")}


def script_name(letter: str) -> str:
    return unicodedata.name(letter, "CJK").partition(" ")[0]  # the latest ideographs have no name yet


def _script_of(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] == "M":
        return "~"
    if category[0] != "L":
        return _PUNCTUATION.get(character, " " if character.isspace() else "-")
    if script := _SCRIPTS.get(script_name(character)):
        return script.lower() if category == "Ll" else script
    is_symbol = category == "Lm" or unicodedata.decomposition(character).startswith("<")  # such as ª and 𝐁
    return "-" if is_symbol else "u"


# a A: Latin          c C: Cyrillic, Greek, Arabic, Hebrew and Devanagari
# h:   Han            k:   kana and Hangul
# u:   other letters  ~:   a mark on a letter
# A space, a line end and a comma stand for themselves, ¶ for a full-width stop, and - for all else.
scripts = Translation(_script_of)
