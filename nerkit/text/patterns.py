"""What joins atoms into tokens, and what ends a sentence. These patterns run on shapes (see `shapes`).

Each alternative starts at a punctuation mark and looks behind from there, so that `re` skips plain
words at full speed. None depends on what is beyond a blank line, which parts the texts of a batch.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

# Words that keep their dot, also in capitals. A title never ends a sentence.
_TITLES = """Mr Mrs Ms Messrs Mme Dr Drs Prof Rev Fr Hon Pres Gov Sen Rep Gen Col Maj Capt Cmdr Lt Sgt Cpl Adm
    Brig Supt Mt vs cf viz approx mr mrs dr"""
_ABBREVIATIONS = """Inc Corp Co Ltd Bros Pty Pvt Cos Dept Univ Assn Assoc Jr Sr Esq St Ste Ft Ave Blvd Rd etc
    Feb Apr Aug Sep Sept Oct Nov Dec Ala Ariz Calif Colo Conn Fla Ga Kan Ky Md Mich Minn Neb Nev Okla Tenn
    Va Vt Wis Wyo Ph Mon Tue Tues Wed Thu Thurs Fri"""
_OTHER_ABBREVIATIONS = """Hr Hrn Nr Str Bd bzw ca sog geb gest ggf usw vgl Sra Srta Dra Avda Sta Sto Lic Ing
    Mgr MM Mlle Sig sig Dott dott Avv avv prof ing mr drs dhr mevr ul im ks pl np tzw tzv sv Kft Zrt"""
_BEFORE_NUMBERS = "No Nos Vol Fig Art Sec Ch Rs Jan Mar Jun Jul no vol fig pp p ca ext"
# A letter after one of these is no initial.
_BEFORE_LETTERS = """plan option vitamin hepatitis grade type class group category level phase stage series
    appendix annex exhibit schedule section part figure table block building gate terminal room row"""
# After an abbreviation or an ellipsis, only one of these shows that a new sentence has begun.
_OPENING_WORDS = """The This That These Those There Then It Its He She They We You His Her Their Our My In On
    At As But And However If When While After Although For What How Why Some Many Please"""

_LETTER = "[A-Za-zÀàª¨]"
_WORD = "[A-Za-zÀàª¨0-9]"
_GAP = r" *+\n? *+"
_OPENING = rf"(?:{'|'.join(_OPENING_WORDS.split())}|[AI](?= [a-z]|'))(?![\w.])"
_ADDRESS = r"[!#-'*-;=?-Z_a-z~]*[A-Za-z0-9/]"


def _after(words: str, then: str = r"\.") -> str:
    """Match just after one of the words and `then`. A look-behind has one width, so each length has one."""
    forms = {*words.split(), *(word.upper() for word in words.split() if word.istitle() and len(word) > 2)}
    by_length = groupby(sorted(forms, key=len), len)
    return "(?:" + "|".join(rf"(?<=\b(?:{'|'.join(same)}){then})" for _, same in by_length) + ")"


_LABEL = "(?i:" + _after(_BEFORE_LETTERS, r" .\.") + ")"
_CONTINUING = [
    rf":(?:(?<=http:)|(?<=https:)|(?<=ftp:))//{_ADDRESS}",
    rf"\.(?<=\bwww\.){_ADDRESS}",
    r"\.(?<=\w\.)(?:com|org|net|edu|gov|io|co|uk|cn)\b",
    r"\.(?<=\w\.)(?=[\w.]{1,40}+@\w)\w",  # the first dot of jo.li@acme.com
    r"@(?<=\w@)[\w-]++(?:\.[\w-]++)+",
    r"\.(?<=\d\.)\d",
    r",(?<=\d,)(?:\d\d,)?\d{3}(?!\d)",
    r":(?<=\d:)\d\d(?!\d)",
    r"/(?<=\d/)\d",
    r"\.(?<=(?<![A-Za-zÀàª¨'])[A-Za-zÀ]\.)(?:[A-Za-zÀ]\b\.?)++",  # U.S., 9a.m.
    rf"\.(?<=(?<![\w¨°'&])[A-ZÀvc]\.)(?<!War I\.)(?!{_LABEL}|\.|{_GAP}(?:\n|{_OPENING}))",  # an initial
    rf"\.{_after(f'{_TITLES} {_ABBREVIATIONS}')}(?:(?<=Ph\.)D\b\.?)?(?!\.\.)",
    rf"\.(?= ?\d){_after(_BEFORE_NUMBERS)}",
    r"&(?<=[A-ZÀ]&)°*+[A-ZÀ]",  # AT&T
    rf"_(?<={_WORD}_)_*+{_WORD}",
    rf"'(?<={_LETTER}')°*+{_LETTER}",  # O'Brien
    r"÷(?<=\S÷)¤",  # emoji made of several
]
_MANY_LANGUAGES = [
    r"\.(?:(?<=[ \n(]\d\.)|(?<=[ \n(]\d\d\.))(?= [A-Za-zÀà])",  # am 3. Mai
    r"\.(?<=[IVX][IVX]\.)(?<![^ IVX]...)",  # Heinrich IV.
    r"\.(?:(?<=[ \n(][a-zà]\.)|(?<=[ \n(]àà\.))(?= ?[\w§])",  # z. B., ул.
    rf"\.{_after(_OTHER_ABBREVIATIONS)}(?!\.\.)",
    r'"(?<=ª")ª(?!ª)',  # a Hebrew acronym
    r"¤(?<=[a-z]l¤)l",  # Catalan's l·l
]
_STARTING = [r"\.\.++", "--++", "![!?]++", r"\?[!?]++", r"\.(?<=[ \n$]\.)\d"]


@cache
def joins(
    keep_hyphens: bool, keep_handles: bool, split_clitics: bool, split_negation: bool, many_languages: bool
) -> re.Pattern[str]:
    """A match continues the token before it. If it has a group it starts one, at the `n` for `negation`."""
    starting = [*_STARTING]
    if keep_handles:
        starting += [rf"{sign}(?<!\w{sign})_*+{_LETTER}" for sign in "@#"]
    if split_clitics:
        starting.append(r"'°*+(?i:s|m|d|re|ve|ll)\b")
    alternatives = [f"{pattern}()" for pattern in starting]
    if split_negation:
        alternatives.append(rf"'(?<={_LETTER}[nN]')°*+[tT]\b(?P<negation>)")
    if keep_hyphens:
        alternatives.append(rf"-(?<={_WORD}-)(?<!\d[ap]m-)(?<!\bmid-){_WORD}")  # but 9am-5pm, mid-1980s
    return re.compile("|".join(alternatives + _CONTINUING + _MANY_LANGUAGES * many_languages))


_DIGITS_AFTER_WORD = re.compile(r"[1-9](?<=[a-zà][1-9])\d?\b(?![@.-]\w)")
_FULL_NAME = re.compile(rf"\b(?!{_OPENING})[A-ZÀ][a-zà]*+\.? [A-ZÀ][A-Za-zÀà'-]*+$")


def footnote_marks(shapes: str) -> Iterator[int]:
    """Numbers on the end of a full name, as in a list of authors. `Web3` and `mp3` keep theirs."""
    for digits in _DIGITS_AFTER_WORD.finditer(shapes):
        if _FULL_NAME.search(shapes, max(digits.start() - 40, 0), digits.start()):
            yield digits.start()


_SPACE = rf"[ \n]{_GAP}"
_CLOSING = r"""[.!?·]*+[)\]"'»°]*+(?: ?\[\d{1,3}\])*+"""  # with footnote marks
_AFTER_ASCII_MARK = [
    rf"{_CLOSING}(?={_SPACE}{_OPENING})(?!{_after(_TITLES)})(?P<sure>)",
    rf"(?!\.){_CLOSING}(?={_SPACE}[^a-zà,;:.)])",
    rf"(?:(?<=[!?])|(?<=§\.)(?!\.)){_CLOSING}(?=§)",
    rf"(?:(?<=\?)|(?<=[a-z]{{6}}\.))[!?]*+(?={_SPACE}[a-z])",  # text written without capitals
]
_AFTER_MARK = [
    r"(?<=\n) *+\n",
    r"""(?<=¶)(?:[.!?·¶)\]»]|["'](?![\w§]))*+""",
    rf"(?<=[.!?])(?<![.!?·].)(?<!Yahoo!)(?:{'|'.join(_AFTER_ASCII_MARK)})",
]
# A sentence ends with a match, unless that starts inside a token, as at `Inc.`, and is not `sure`.
SENTENCE_END = re.compile(rf"[.!?¶\n](?:{'|'.join(_AFTER_MARK)})")
