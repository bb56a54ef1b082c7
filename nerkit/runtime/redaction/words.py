"""The words of names, compared without case or accents, and the English words that are seldom names."""

import unicodedata
from functools import lru_cache

import regex

WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]|(?:[^\P{L}\p{Han}\p{Hiragana}\p{Katakana}]\p{M}*)+|\d+"
)

_INITIALS = regex.compile(r"(?:\p{Lu}\.)+|(?![AI])\p{Lu}")
_HAN = regex.compile(r"\p{Han}")

TITLES = frozenset("mr mrs ms miss mx dr prof sir madam mme herr frau".split())  # noqa: SIM905

# What a form calls a field that holds a name.
ROLES = """applicant attendee attn author beneficiary borrower buyer caller candidate cardholder carer child
    claimant client contact customer doctor driver employee father guarantor guardian guest holder host
    insured interviewer kin landlord manager member mother nurse officer owner parent participant partner
    passenger patient payee person physician policyholder recipient recruiter referee reviewer seller sender
    signature signed spouse student supervisor teacher tenant witness""".split()  # noqa: SIM905

# These are not taken for names on a cue or on the model's doubt, nor looked for as parts of a name.
ORDINARY = TITLES | frozenset(
    """a about after again all also am an and any anyone are as at be because been before both but by can
    could did do does for from had has have he her here him his how i if in into is it its just me more my
    no none nor not now of off on once only or other our out over she should so some someone still than that
    the their them then there these they this those to too unknown up us very was we were what when where
    which who why with would yes yet you your s t m d re ve ll im ive dont cant wont didnt isnt thats u ur r
    afternoon asap btw bye cc cheers cool dear evening everyone everybody folks fyi good great guys haha
    hello hey hi hmm idk lmao lol morning nah nope oh ok okay omg please pls plz regards sorry sure team thank
    thanks thx ugh wow yeah yep yo
    admin agent assistant bot boss caller client customer doctor guest manager nurse operator staff support
    system user visitor brother dad daughter father friend husband mom mother mum sister son wife
    address date dept dob email mail mobile name phone subject tel
    monday tuesday wednesday thursday friday saturday sunday today tomorrow tonight yesterday jr sr""".split()  # noqa: SIM905
)
# Names that are everyday words or particles too. In lower case, one of these alone is taken for the word.
ALSO_WORDS = frozenset(
    """april art august baker banks bell best bill black brown chance chase cook dawn day drew early faith
    field frank gene grace grant gray green guy hall hill hope house hunter joy june king lane law little long
    love man march mark max may miles page park pat penny power price ray read rich rivers rob rose short
    small stone strong sue summer sun sunny ward west white will wood young
    al bin da de del della den der di dos du el la le van von""".split()  # noqa: SIM905
)


@lru_cache(1 << 16)
def normal(word: str) -> str:
    return regex.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word.casefold()))


def words_of(name: str) -> tuple[str, ...]:
    return tuple(map(normal, WORD.findall(name)))


def is_ordinary(word: str) -> bool:
    """Punctuation and numbers count. An initial does not."""
    return not _INITIALS.fullmatch(word) and all(
        part in ORDINARY or part.isdigit() for part in words_of(word)
    )


def may_be_name(word: str) -> bool:
    """Whether a word as written could be a name, whatever is around it."""
    return not is_ordinary(word) and not (word.islower() and normal(word) in ALSO_WORDS)


def is_han(word: str) -> bool:
    return _HAN.fullmatch(word) is not None
