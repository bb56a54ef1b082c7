"""People's names that the layout gives away: in a form's fields, before a chat's lines, after a greeting.

A model that learnt from prose misses many of these, as they stand alone or are in lower case.
"""

from collections.abc import Iterator
from itertools import groupby

import regex

from nerkit.runtime.redaction.words import ROLES, TITLES, is_ordinary, normal

_WORD = r"\p{L}[\p{L}\p{M}]*+(?:['’.-]\p{L}[\p{L}\p{M}]*+)*+\.?+(?![\d_@])"
_NAME = rf"(?P<name>{_WORD}(?: {_WORD}){{0,4}})"
_CAPITALISED = rf"(?P<name>(?=(?-i:\p{{Lu}})){_WORD}(?: (?=(?-i:\p{{Lu}})){_WORD}){{0,3}})"
_SHORT_NAME = rf"(?P<name>{_WORD}(?: {_WORD})?)"
_ONE_WORD = r"(?P<name>\p{L}[\p{L}\p{M}-]*+)"
_CELL_START = r"(?<=^[^\p{L}\n]{0,8}|[\t|;,.(\"{] ?|  |\d )"
_CELL_END = r"(?= ?(?:\r?$|[\t|;,(<\[/\"\d+]|[-–] |\p{L}+:|\S{1,64}@)|  )"
_PAUSE = r"(?= ?(?:\r?$|[^\p{L}\d ':]| (?:and|from|here|i|at|with|for)\b))"
_LAST_CELL = r"[\t|](?=[^\t|\n]*+[| ]*+\r?$)"  # with more cells, the row is a table's header
_THEN_VALUE = rf"\"?[ *]*+(?:[:=]|[-–] |[._]{{3,}}+|{_LAST_CELL})[ \t*_\"]*+(?:\r?\n[ \t]*+(?!.*:))?"

_KIND_OF_NAME = (
    "first last full given middle family maiden legal preferred print printed your user nick sur fore"
)
_WHOSE = rf"(?:{'|'.join([*ROLES, *_KIND_OF_NAME.split()])})(?:['’]?s)?[ _-]?"
_NAME_FIELD = rf"(?:\b(?:{_WHOSE}){{1,3}}|{_CELL_START})names?"
_NAME_FIELD += rf"(?: of (?:\p{{L}}+ ){{0,2}}{_WHOSE})?(?: ?\(.{{1,20}}?\))?"
_ROLE_FIELD = rf"(?:\b(?:{'|'.join(ROLES)})(?:e?s)?|\b\p{{L}}+ed[ _](?:by|to)|^(?:from|to|b?cc))(?: \d)?"
_SURNAMES = ("An", "Do", "He", "So", "To", "AN", "DO", "HE", "SO")  # which are otherwise ordinary words
_TIME = r"\d:\d\d(?::\d\d)?(?:\s?[ap]m)?"

_CUES = [
    regex.compile(pattern, regex.IGNORECASE | regex.MULTILINE)
    for pattern in [
        rf"{_NAME_FIELD}(?:{_THEN_VALUE}|[ *]*\r?\n){_NAME}(?:, {_NAME})?{_CELL_END}",
        rf"{_ROLE_FIELD}{_THEN_VALUE}{_CAPITALISED}(?:[,;] {_CAPITALISED}){{0,9}}{_CELL_END}",
        rf"\b\p{{L}}+ed[ _]by{_THEN_VALUE}{_NAME}{_CELL_END}",
        rf"{_TIME}[\])]? (?:[-–] )?<?{_NAME}(?=[:>] )",
        rf"^<{_ONE_WORD}> ",
        r"(?<![\w.@])@(?P<name>\p{L}\w*+(?:[.-]\w++)*+)",
        rf"\b(?:mrs?|ms|mx|dr|prof)\.? (?:{_CAPITALISED}|{_ONE_WORD})",
        rf"\b(?:my name(?: is|['’]?s)|call me(?= (?-i:\p{{Lu}}))) (?:{_SHORT_NAME}{_PAUSE}|{_ONE_WORD})",
        rf"\b(?:hi|hey|hello|dear|thanks|thank you|thx|congrats|bye),? {_ONE_WORD}{_PAUSE}",
        rf"^(?:\p{{L}}+ )?(?:regards|cheers|thanks|best|wishes|sincerely),?\s++{_CAPITALISED}\r?$",
        r"(?:姓\s?名|联系人|聯絡人|收件人|申请人|负责人|患者|签名)\s?[:：]\s?(?P<name>\p{Han}{2,4})(?!\p{Han}|[:：])",
    ]
]


def cued_names(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each name."""
    for cue in _CUES:
        for match in cue.finditer(text):
            for start, end in match.spans("name"):
                yield from _names(list(regex.finditer(r"\S+", text, pos=start, endpos=end)))


def _names(words: list[regex.Match[str]]) -> Iterator[tuple[int, int]]:
    """The runs of a value between words such as "and". One that opens with such a word is a phrase."""
    words = [word for word in words if normal(word[0].rstrip(".")) not in TITLES]
    for is_name, group in groupby(words, lambda word: not is_ordinary(word[0]) or word[0] in _SURNAMES):
        run = list(group)
        if is_name:
            yield run[0].start(), run[-1].end()
        elif run[0] is words[0]:
            return
