"""Phone numbers, by the ways in which people write them. Whether a number is in use is not checked."""

import re
from collections.abc import Iterator

_GAP = r"(?:[ \xa0]?[-.–()/][ \xa0(]?|[ \xa0])"
_EXTENSION = r"(?:,? ?(?:x|ext\.?|extension|转) ?\d{1,5})?"
_START = r"(?=[\d(+])(?<![A-Za-z\d_+$£€¥])(?<!\d[-.,:])"
_END = r"(?![A-Za-z\d_%]|[-.,:]\d)"


def _more(least: int, most: int) -> str:
    """Further digits, in any groups."""
    return rf"(?:{_GAP}?\d){{{least},{most}}}"


def _compiled(*forms: str) -> re.Pattern[str]:
    return re.compile(f"{_START}(?:{'|'.join(forms)}){_EXTENSION}{_END}", re.ASCII | re.IGNORECASE)


# Nothing else is written like these.
_SURE = _compiled(
    rf"(?:\+?1{_GAP}?)?(?:\(\d{{3}}\)[ -]?|\d{{3}}{_GAP})\d{{3}}{_GAP}\d{{4}}",  # North America
    rf"(?:\((?=\+\d{{1,4}}\)))?\+ ?[1-9](?!\d{{0,2}}\.\d{{4,8}}\b(?!\.\d)){_more(7, 14)}",
    rf"(?:[78] ?)?\(\d{{2,5}}\) ?\d{{3}}{_more(3, 6)}(?<!-[12]\d{{3}})",  # not the pages in `(12) 998-1004`
    r"1-8\d\d-(?-i:[A-Z\d]{3}-?[A-Z\d]{4})",
)
# These count unless the words before them name another kind of number.
_LIKELY = _compiled(
    rf"(?!\d{{5}}-\d{{4}}\b)(?<!\d )(?:\((?=\d+\)))?0[1-9]{_more(7, 10)}",  # with a trunk prefix; no ZIP code
    rf"(?<!\d )00[1-9]{_more(8, 14)}",
    r"1[3-9]\d[ -]?\d{4}[ -]?\d{4}",  # Chinese mobiles
    r"1?[2-9]\d\d[ -]?[2-9]\d\d[ -]?\d{4}|[6-9]\d{4}[ -]?\d{5}",  # North America and India
    r"(?!9\d\d-1)[2-9]\d\d-\d{4}(?<!0-\d\d00)",  # a local number, but not a range
    r"(?:[78][ -])?\d{3}[ -]\d{3}-\d\d-\d\d",
    r"(?<!\d )(?:[5-9]\d\d(?:[ -]\d{3}[ -]\d{3}| \d\d \d\d \d\d)|[3-9]\d{3} \d{4})(?<!000)(?! \d)",
)
# This counts only after a word for a phone.
_ANY = _compiled(rf"(?:\((?=\d+\)))?\d{_more(6, 14)}")

_REACH = 40  # characters that are looked back on
_PHONE_BEFORE = re.compile(
    r"(?:(?:phone|telef|teléf|téléph|mobil|móvil|whatsapp|hotline|landline)[a-z]*|电话|電話|手机|手機|传真|致电"
    r"|(?<![a-z])(?:tel|tél|ph|mob|cell|fax|call|dial|ring|text|txt|sms|reach|contact|(?:my|his|her) number)"
    r"(?![a-z]))[^\d\n]{0,25}\n?[ \t]*\Z",
    re.IGNORECASE,
)
_OTHER_BEFORE = re.compile(
    r"(?:(?<![a-z])(?:order|invoice|ticket|case|account|acct|ref|reference|id|isbn|issn|serial|tracking"
    r"|policy|sku|pp|pages|zip|timestamp|total|amount)(?:[ _.]*(?:number|num|no|nr|id|is))*|单号|编号|账号)"
    r"[ .:#=]*\Z",
    re.IGNORECASE,
)
_DATE = re.compile(
    r"\d\d?([-./])\d\d?\1(?:19|20)\d\d\b|\d\d?([-./])\d\d?\2\d\d(?: |\Z)|(?:19|20)\d\d([-./])\d\d?\3\d\d?\b"
    r"|(?:19|20)\d\d ?[-–] ?(?:19|20)\d\d\Z"
)


def find_phones(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each number. Matches may overlap."""

    def follows(words: re.Pattern[str], match: re.Match[str]) -> bool:
        return words.search(text, max(0, match.start() - _REACH), match.start()) is not None

    yield from (match.span() for match in _SURE.finditer(text))
    for pattern in _LIKELY, _ANY:
        for match in pattern.finditer(text):
            is_plausible = not _DATE.match(match[0]) and not follows(_OTHER_BEFORE, match)
            if is_plausible and (pattern is _LIKELY or follows(_PHONE_BEFORE, match)):
                yield match.span()
