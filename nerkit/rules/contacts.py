"""The built-in rules for e-mail addresses, URLs, IP addresses, IBANs, card numbers and phone numbers."""

import ipaddress
import re
from collections.abc import Callable, Iterator

from nerkit.rules.phones import find_phones
from nerkit.rules.search_text import fold
from nerkit.text.ranges import CJK

Stretches = Iterator[tuple[int, int]]

_LETTER = rf"(?:[^\W{CJK}]|[\u0300-\u036f])"  # or digit; an address ends where Chinese begins
_LOCAL = rf"(?:{_LETTER}|[.%+'-])"
_HOST = rf"{_LETTER}(?:{_LETTER}|-){{0,62}}+"
_DOT = r"(?:\.| ?[\[(]dot[\])] ?| dot )"
_EMAIL = re.compile(
    rf"(?<!{_LETTER})(?={_LETTER}){_LOCAL}{{1,64}}+"
    rf"(?:(?:@| @ | ?[\[(]at[\])] ?)|(?: dot {_HOST})? at (?={_HOST} dot ))"
    rf"(?:{_HOST}{_DOT}){{1,8}}[^\W\d_{CJK}]{{2,24}}",
    re.IGNORECASE,
)

_IN_URL = rf"[^\s<>\"()\[\]{{}}|\\^`“”‘…{CJK}]"
_PATH = rf"(?:{_IN_URL}|\({_IN_URL}{{0,100}}\))*(?<![.,;:!?'*])"
# Without a scheme or `www.`, only these endings are told from file names and from a missing space.
_DOMAINS = "com|org|net|edu|gov|info|io|dev|app|ai|co|uk|de|fr|nl|eu|cn|jp|ru|br|au|ca|ch"
_URL = re.compile(
    rf"(?<![A-Za-z\d])(?:(?i:(?:https?|s?ftp)://|www\.)(?=[\w\[])(?:\[[\da-f:]+\])?{_PATH}"
    rf"|(?<![.@-])(?:[A-Za-z\d][A-Za-z\d-]{{0,62}}+\.){{1,8}}"
    rf"(?:[a-z]{{2,6}}(?<=(?:\.me|\.ly|\.be|\.gl|\.in))/{_PATH}|(?:{_DOMAINS})(?![A-Za-z\d@(]|\.[a-z])(?:[/:?]{_PATH})?))"
)
_IP = re.compile(
    r"(?<![\w.])(?<![Vv]ersion )\d{1,3}(?:\.\d{1,3}){3}(?!\w|\.\d)"
    r"|(?<![\w\[])(?=[A-Fa-f:]{0,20}\d)(?:[\dA-Fa-f]{1,4}|(?=::))(?::[\dA-Fa-f]{0,4}){2,7}(?<![^:]:)(?!\w|\.\d)"
    r"|(?<=\[)[\dA-Fa-f]{4}:[\dA-Fa-f:]{2,35}(?=\])",
    re.ASCII,
)
# Both are looked for at every word, and may run on into the next: the check digits tell where they end.
_IBAN = re.compile(
    r"\b(?=([A-Z]{2} ?\d\d(?:[ \xa0-]?[A-Z\d]{4}){2,7}(?:[ \xa0-]?[A-Z\d]{1,3})?)\b)",
    re.ASCII | re.IGNORECASE,
)
_CARD = re.compile(r"\b(?<!\d\.)(?=([2-6]\d{3}(?:\d{9,15}|(?:[ \xa0.-]\d{3,6}){2,4}))\b)", re.ASCII)
_GROUP = re.compile(r"[A-Za-z\d]+")
_CHINESE_PUNCTUATION = re.compile("[，；！？]")  # folded, it would pass for part of an address


def _is_ip(address: str) -> bool:
    try:
        ipaddress.ip_address(address)
    except ValueError:
        return False
    return True


def _is_iban(code: str) -> bool:
    """ISO 13616: with its first four characters moved to the end, it is 1 modulo 97."""
    return 15 <= len(code) <= 34 and int("".join(str(int(one, 36)) for one in code[4:] + code[:4])) % 97 == 1


def _is_card(digits: str) -> bool:
    """Luhn's check: every second digit from the right is doubled, and all the digits sum to 0 modulo 10."""
    doubled = sum(sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return 13 <= len(digits) <= 19 and (doubled + sum(map(int, digits[::-2]))) % 10 == 0


def _checked(pattern: re.Pattern[str], is_valid: Callable[[str], bool], text: str) -> Stretches:
    """Of each match, the most groups that pass the check."""
    for match in pattern.finditer(text):
        groups = list(_GROUP.finditer(text, *match.span(1)))
        while groups and not is_valid("".join(group[0] for group in groups)):
            groups.pop()
        if groups:
            yield match.start(), groups[-1].end()


# Of two that cover the same text, the one that is higher here counts.
_FINDERS: dict[str, Callable[[str], Stretches]] = {
    "URL": lambda text: (match.span() for match in _URL.finditer(text)),
    "EMAIL": lambda text: (match.span() for match in _EMAIL.finditer(text)),
    "IP": lambda text: (match.span() for match in _IP.finditer(text) if _is_ip(match[0])),
    "IBAN": lambda text: _checked(_IBAN, _is_iban, text),
    "CARD": lambda text: _checked(_CARD, _is_card, text),
    "PHONE": find_phones,
}
LABELS = tuple(_FINDERS)


def find(written: str, first_rule: int = 0) -> Iterator[tuple[int, int, int]]:
    """The start, end and rule of each contact in a text. They may overlap, and the longest should count."""
    text = fold(_CHINESE_PUNCTUATION.sub("、", written))
    for rule, finder in enumerate(_FINDERS.values(), first_rule):
        for start, end in finder(text):
            yield start, end, rule
