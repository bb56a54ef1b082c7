"""Number expressions in English. Spaces by punctuation are optional, since column files have them.

The patterns ignore case but in `(?-i:...)`. Among choices, the longer forms come first.
"""

from nerkit.text.ranges import HAN


def _any(words: str) -> str:
    """Any of the patterns that white space parts. An underscore in one stands for a space."""
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


def _after(words: str) -> str:
    return _any(" ".join(rf"(?<=\b{word}_)" for word in words.split()))


_DASH = " ?[-–—~] ?"
_SLASH = r"(?: ?[-/] ?|\.)"
_COMMA = "(?: ?, ?| )"

# Amounts
_TO_TWELVE = _any("one two three four five six seven eight nine ten eleven twelve")
_SMALL = f"(?:(?:thir|four|for|fif|six|seven|eigh|nine)t(?:een|y)|twenty|zero|{_TO_TWELVE})"
_SCALE = _any("hundred thousand million billion trillion lakh crore")
_IN_WORDS = (
    rf"(?:{_SMALL}|(?:half )?an? {_SCALE})\b"
    rf"(?:(?: ?- ?| point |(?<=red|and) and | )(?:{_SMALL}|{_SCALE})\b){{0,12}}+(?: and a half)?"
)
_FRACTION = r"(?:(?:[ -]\d\d?)?\\?/\d\d?|[½¼¾])"
_IN_DIGITS = rf"(?:\d++(?:[,.]\d++|[' ]000\b| , \d{{3}}\b| \. \d\d?\b){{0,6}}+{_FRACTION}?|\.\d++)"
_RANGE = rf"{_IN_DIGITS}(?:(?:[-–—~]| – ){_IN_DIGITS})?"
_SCALES = rf"(?:(?:[ -]?{_SCALE}| ?(?:[mb]ln|[mbt]n|[mb]il|trn)|mm|[kmb])\b){{0,2}}"
_AMOUNT = rf"(?:{_RANGE}|{_IN_WORDS})"

# Money
_CODE = "(?-i:USD|EUR|GBP|JPY|CNY|RMB|HKD|CAD|AUD|NZD|CHF|SGD|INR|KRW|RUB|BRL|MXN|ZAR|SEK|NOK|DKK|TWD)"
_SIGN = rf"(?:(?-i:(?:US|U\.S\.|HK|NZ|NT|AU|CA) ?|[ACSRMZ]|CN|JP)?[$£€¥₹₩₽₿]|{_CODE}|(?-i:Rs\.?|DM|Rmb))"
_COUNTRY = _any(r"""U\.?S\.? American Canadian Australian New_Zealand Hong_Kong Singapore Taiwan Swiss French
    Belgian German Deutsche British Irish Egyptian Japanese Chinese Indian Mexican Russian Swedish Danish
    Norwegian Italian Dutch Spanish (?:South_)?Korean""")
_CURRENCY = _any("""dollars? euros? (?:euro_?)?cents? pence yen yuan renminbi rupees? rupiahs? ro?ubles?
    pesos? francs? lir[ae] pesetas? guilders? shillings? dinars? dirhams? riyals? shekels? baht ringgit
    zlotys? forints? kron(?:a|or|er?) drachmas? reais naira bucks quid stg (?:pounds?_)?sterling bitcoins?
    usd rmb""")
# These are other things too, so they need a country or a word such as "million".
_DOUBTFUL_CURRENCY = _any("pounds? marks won rand crowns lei levs?")
_MONEY = [
    rf"{_SIGN} ?(?:{_IN_DIGITS} to {_IN_DIGITS}(?= {_SCALE})|{_RANGE}|\({_IN_DIGITS}\)){_SCALES}"
    rf"(?: (?:dollars|{_CODE})\b)?",
    r"\d\d(?-i:p)",
    rf"{_AMOUNT}{_SCALES}(?:[ -]?(?:{_COUNTRY} )?{_CURRENCY}(?: and (?:\d\d?|{_IN_WORDS}) cents)?| ?{_CODE}"
    rf"| ?(?:US)?[$£€¢](?! ?\d)|(?: {_COUNTRY}|(?<=illion)|(?<=[bm]n)) {_DOUBTFUL_CURRENCY})",
]

_PERCENT = [
    rf"(?:(?<![^ \n(])[-+−](?=\d))?(?:(?:\d\d?(?:\.\d)? to )?{_AMOUNT}|half a)"
    "(?: ?%|[ -]?(?:percentage points?|per[ -]?cent|pct)|pc)"
]

# Times
_ZONE = r"(?: ?(?-i:GMT|UTC|[ECMP][SD]?T|BST|CES?T|IST|JST|AEST|gmt|est|pst)\b| local time)"
_HOUR = r"(?:1[0-2]|0?[1-9])"
_CLOCK = rf"{_HOUR}(?:(?:[:.]| : )?[0-5]\d(?::[0-5]\d)?)?"
_TIME = [
    rf"(?:{_CLOCK}(?:{_DASH}{_CLOCK})? ?|{_TO_TWELVE} )[ap](?:\. ?m\b\.?| \. m \.|m\b){_ZONE}?",
    rf"(?:{_CLOCK}|{_TO_TWELVE}) ?o ?' ?clock",
    rf"(?:{_CLOCK}|{_TO_TWELVE}) in the (?:morning|afternoon|evening)",
    rf"(?:half|quarter) past (?:{_HOUR}|{_TO_TWELVE})",
    rf"(?:12(?: ?: ?00)? ?)?(?:noon|midday|(?-i:midnight)){_ZONE}?",
    rf"(?:[01]?\d|2[0-4])(?::[0-5]\d(?::[0-5]\d)?{_ZONE}?|\.?[0-5]\d{_ZONE})",
    "toni(?:ght|te)|last night|this (?:morning|afternoon|evening)",
]

# Dates
_PLAIN_MONTH = _any("january february april june july september october november december")
_SHORT_MONTH = _any("jan feb mar apr jun jul aug sept? oct nov dec") + r"\b(?: \.(?= \d)|\.)?"
_MONTH = f"(?:{_PLAIN_MONTH}|march|may|august|{_SHORT_MONTH})"
_MONTH_NUMBER = _HOUR
_WEEKDAY = _any("mon tues wednes thurs fri satur sun") + "day"
_SHORT_WEEKDAY = _any("mon tues? wed thu(?:rs?)? fri sat sun") + r"\.?"
_ORDINAL_WORD = _any("""first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    (?:thir|four|fif|six|seven|eigh|nine)teenth twentieth thirtieth""")
_ORDINAL = rf"(?:(?:(?:twenty|thirty)[ -])?{_ORDINAL_WORD}|\d\d? ?(?:st|nd|rd|th))"
_DAY_NUMBER = r"(?:3[01]|[12]\d|0?[1-9])"
_DAY = rf"{_DAY_NUMBER}(?: ?(?:st|nd|rd|th))?\b"
_DAYS = rf"{_DAY}(?:{_DASH}{_DAY})?"
_YEAR = r"(?:1\d|20)\d\d"
_ERA = r"(?-i:BCE?|AD|CE|B\.C\.(?:E\.)?|A\.D\.|C\.E\.)"
_UNIT = _any("""% × percent [kcm]?m kg ft lbs? hp cc rpm mph [km]hz [gm]b mw (?:kilo)?met(?:re|er)s? miles
    feet yards acres hectares square tons tonnes pounds people men troops soldiers students employees workers
    inhabitants residents members copies units shares points votes words pages times years days hours
    calories hundred thousand [mb]illion""")
_NO_UNIT = rf"(?![.,:/]\d|[ -]?{_UNIT}(?![a-z]))"
_OF_YEAR = rf"(?:(?:{_COMMA}| of )(?:{_YEAR}\b{_NO_UNIT}|\d{{1,4}} {_ERA}|'\d\d\b)| \d{{3}}\b{_NO_UNIT})"
_SEASON = _any("spring summer autumn fall winter")
_NEAR = "(?<!the )(?:last|next|this)"
_IN = _after("in since until till during year")
_FROM = _after(r"from by of to and between before after early late c\. circa")
_CALENDAR_DAY = "|".join(
    [
        rf"(?:{_DAYS} ?|{_ORDINAL} (?=of|day))(?:of |day of )?(?!(?-i:may|march) \D){_MONTH}{_OF_YEAR}?",
        rf"{_MONTH}(?: ?(?:the )?{_DAYS}{_NO_UNIT}{_OF_YEAR}?|-{_DAY_NUMBER}-{_YEAR})",
        rf"{_MONTH} {_ORDINAL}(?! [a-z]){_OF_YEAR}?",
        rf"{_DAY_NUMBER}-{_MONTH}(?:-(?:{_YEAR}|\d\d))?",
        rf"{_YEAR}{_SLASH}{_MONTH_NUMBER}{_SLASH}{_DAY_NUMBER}(?:T\d\d:\d\d(?::\d\d(?:\.\d++)?)?Z?)?",
        rf"{_DAY_NUMBER}(?:{_SLASH}{_DAY_NUMBER}{_SLASH}{_YEAR}|/{_DAY_NUMBER}/\d\d)",
        rf"(?:{_after('on due sat sun fri')}|(?<=day )){_MONTH_NUMBER}/{_DAY_NUMBER}",
    ]
)
_DATE = [
    rf"(?:(?:{_WEEKDAY}|{_SHORT_WEEKDAY}){_COMMA}(?:the )?)?(?:{_CALENDAR_DAY})",
    rf"{_MONTH}{_OF_YEAR}|{_MONTH_NUMBER}/{_YEAR}|(?=[a-z]){_IN}{_SHORT_MONTH}",
    rf"(?<=\bon the ){_DAY_NUMBER}(?:st|nd|rd|th)(?![ -]\w)",
    rf"(?:{_NEAR} )?(?:{_WEEKDAY}|{_PLAIN_MONTH})|tues|thurs|fri|sept",
    rf"{_NEAR} (?:week(?:end)?|month|year|quarter|{_SEASON}|(?-i:March|May|August))(?! of\b)",
    rf"(?=may)(?:{_IN}|{_FROM}|(?<=mid-))(?-i:May)|(?-i:March|August)(?! (?-i:[A-Z]|on\b|for\b))",
    rf"(?:(?:first|second|third|fourth)[ -](?:quarter|half)|{_SEASON}|fiscal(?: year)?) (?:of )?{_YEAR}",
    rf"(?-i:(?:Q[1-4] )?FY ?'?|[1-4]Q)(?:20)?\d\d|(?-i:Q[1-4]|H[12]) ?{_YEAR}|{_YEAR} fiscal year",
    rf"{_ORDINAL}(?: ?- ?| )(?:century|millennium)(?: {_ERA})?",
    rf"\d{{1,4}}s?(?:{_DASH}\d{{1,4}})? ?{_ERA}|{_ERA} \d{{1,4}}",
    r"(?:1\d|20)\d0(?:s| ?'s)|'[1-9]0s|(?<=the )[2-9]0'?s",
    rf"(?:{_AMOUNT}{_SCALES}|an?|a few|several) (?:day|week|month|year|decade)s? ago",
    "today|yesterday|tomorrow|tmrw?",
    # A number alone is a year if it is a likely one, or if what is around it says so.
    rf"(?=\d{{4}})(?<![#×/])(?<!# )(?<!\d\d\d-)(?<!no\. )(?<!\bno )(?:(?:1[6-9]\d\d|20[0-4]\d)(?<!1[6-8]00)"
    rf"|(?:{_IN}|{_FROM}|(?<=\()|(?<=\( )|(?=\d{{3}}[1-9]–)){_YEAR})"
    rf"(?:(?:{_DASH}|/)(?:{_YEAR}|\d\d)\b(?! {_MONTH}))?{_NO_UNIT}(?![{HAN}](?<![至到年]))",
    rf"(?=[1-9]\d\d(?:[,.;)]| the | he | and )){_IN}\d+",
]

FORMS = {"MONEY": _MONEY, "PERCENT": _PERCENT, "TIME": _TIME, "DATE": _DATE}
# How the forms can begin. Most words fail this, which saves trying each form on them.
_FIRST_WORDS = _any(r"""a(?:n?_|pr|ug|ut) dec e(?:igh|lev) f(?:eb|all|i[frsv]|ou|orty|ri) half j(?:an|u[nl])
    last m(?:a[ry]|id|on) n(?:ext|in|oon|ov) o(?:ct|ne) quar rs rmb s(?:at|ec|ep|ev|ix|pr|u[mn])
    t(?:en|hi|mr|hre|hu|o[dmn]|ue|w) w(?:ed|in) yes zero""")
START = rf"(?<!\w)(?=[\d$£€¥₹₩₽₿+−'-]|\.\d|(?-i:[A-Z][A-Z\d$.])|{_FIRST_WORDS})(?<!\d[.,:])"
END = r"(?!(?<=\w)\w|(?<=\d)[.,:]\d)"
