"""What joins atoms into tokens, and what ends a sentence. These patterns run on shapes (see `shapes`).

Each alternative starts with a literal punctuation mark and looks behind from there, so that `re` skips
plain words at full speed. None looks past a blank line, which is what parts the texts of a batch.
"""

import re
from functools import cache
from itertools import groupby

UPPER = "[A-ZÀ]"
LOWER = "[a-zà]"
LETTER = "[A-Za-zÀàª¨]"
WORD = "[A-Za-zÀàª¨0-9]"
GAP = r" *+\n? *+"

# These keep their dot anywhere. Those that are also words keep it only before a number.
TITLES = """Mr Mrs Ms Messrs Mme Dr Prof Rev Fr Hon Pres Gov Sen Rep Gen Col Maj Capt Cmdr Lt Sgt Cpl Adm Brig
    Supt Mt Ft vs cf viz approx"""
ABBREVIATIONS = """Inc INC Corp CORP Co CO Ltd LTD Bros Pty Cos Dept Univ Assn Jr Sr Esq St Ste Ave Blvd Rd etc
    Feb Apr Aug Sep Sept Oct Nov Dec Ala Ariz Calif Colo Conn Fla Ga Kan Ky Md Mich Minn Neb Nev Okla Tenn
    Va Vt Wis Wyo Ph.D Ph"""
BEFORE_NUMBERS = "No no Nos Vol vol Fig fig Art Sec Ch pp ca Rs Jan Mar Jun Jul"
# After an abbreviation, only one of these words shows that a new sentence has begun.
OPENING_WORDS = """The This That These Those There It Its He She They We You His Her Their Our My In On At As
    But And However If When While After Although For What How Why Some Many Please"""

_OPENING = rf"(?:{'|'.join(OPENING_WORDS.split())}|[AI](?= {LOWER}|'))(?!{WORD}|\.)"


def _after(words: str) -> str:
    """Match just after one of the words and its dot. A look-behind has one width, so each length has one."""
    by_length = groupby(sorted(words.split(), key=len), len)
    return "(?:" + "|".join(rf"(?<=\b(?:{'|'.join(map(re.escape, same))})\.)" for _, same in by_length) + ")"


# These continue the token on their left.
_CONTINUING = [
    r":(?:(?<=http:)|(?<=https:)|(?<=ftp:))//[!#-'*-;=?-Z_a-z~]*[A-Za-z0-9/]",
    r"\.(?<=\bwww\.)[!#-'*-;=?-Z_a-z~]*[A-Za-z0-9/]",
    rf"\.(?<={WORD}\.)(?:com|org|net|edu|gov|io|co|uk|cn)(?!{WORD})",
    rf"@(?<={WORD}@)[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)+",  # jo@acme.com
    rf"\.(?<={WORD}\.)(?=[A-Za-z0-9._]{{1,40}}+@{WORD}){WORD}",  # jo.li@
    r"\.(?<=\d\.)\d",
    r",(?<=\d,)\d{3}(?!\d)",
    r":(?<=\d:)\d\d(?!\d)",
    r"/(?<=\d/)\d",
    rf"\.(?<=(?<![A-Za-zÀàª¨'])[A-Za-zÀ]\.)(?:[A-Za-zÀ](?!{WORD})\.?)++",  # U.S., a.m., 9a.m.
    rf"\.(?<=(?<![A-Za-zÀàª¨0-9'&])[A-HJ-ZÀvc]\.)(?!\.|{GAP}(?:\n|{_OPENING}))",  # an initial
    rf"\.{_after(f'{TITLES} {ABBREVIATIONS}')}(?:(?<=Ph\.)D\.?)?(?!\.\.)",
    rf"\.(?= ?\d){_after(BEFORE_NUMBERS)}",
    rf"&(?<={UPPER}&){UPPER}",  # AT&T
    rf"_(?<={WORD}_){WORD}",
    "÷¤",  # a joined emoji
]
# These start a token.
_STARTING = [r"\.\.++", r"--++", r"!(?:[!?]++)", r"\?(?:[!?]++)", rf"\.(?<=[ \n$]\.)\d++(?!{LETTER})"]
_CLITIC = rf"(?i:s|m|d|re|ve|ll)(?!{WORD})"


@cache
def joins(keep_hyphens: bool, split_clitics: bool, keep_handles: bool) -> re.Pattern[str]:
    """No token starts inside a match. One starts with it if it has a group; at the `n` for `negation`."""
    continuing, starting, negation = [*_CONTINUING], [*_STARTING], []
    if keep_hyphens:
        continuing.append(rf"-(?<={WORD}-){WORD}")
    if keep_handles:
        starting += [rf"{sign}(?<!{WORD}{sign})_*+{LETTER}" for sign in "@#"]
    if split_clitics:
        negation.append(rf"'(?<={LETTER}[nN]')[tT](?!{WORD})(?P<negation>)")
        starting.append(rf"'{_CLITIC}")
    apostrophe = rf"'(?<={LETTER}'){LETTER}"  # O'Brien
    return re.compile("|".join([*negation, *(f"{one}()" for one in starting), *continuing, apostrophe]))


_CLOSERS = r"""[.!?·¶]*+[)\]"'»]*+"""
_BEFORE_SENTENCE = rf"(?=[ \n]{GAP}(?:(?P<opening>{_OPENING})|[^a-zà,;:]))"

# A sentence ends with the match, unless the match starts inside a token and no `opening` word follows.
SENTENCE_END = re.compile(
    rf"[.!?¶\n](?:(?<=\n) *+\n|(?<=¶)[.!?·¶]*+[)\]»]*+|(?<![\n¶])(?<![.!?]{{2}}){_CLOSERS}(?:{_BEFORE_SENTENCE}|(?<=[!?])(?=§)))"
)
