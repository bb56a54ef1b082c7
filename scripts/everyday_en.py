"""English as people paste it, made by roughening labelled sentences and by putting their names into forms."""

import random
import re
from collections.abc import Iterator

from distil import Name, filled, names_in, template_of

from nerkit.documents import Document, sentences_of
from nerkit.text.tokenizer import Tokenizer

# A word in capitals is a slot, and / parts the choices in a list.
FORMS = """From: PER / To: PER , PER / Cc: PER ; PER / Subject: Re: meeting with ORG / Dear FIRST ,
/ Hi FIRST , / Dear TITLED , / Thanks, FIRST / Best regards, / Kind regards, PER / Sincerely, / PER / PER
/ ORG / FIRM / LOC / PER , JOB / JOB / PER | JOB | FIRM / JOB , FIRM / JOB at ORG / FIRM , LOC
/ Attendees: PER , PER , PER / Present: PER ( ORG ) , PER ( ORG ) / - PER / * PER ( JOB ) / 2. PER / Name: PER
/ Company: FIRM / City: LOC / On Monday, PER wrote: / FIRST : are you in today? / FIRST : ask FIRST about it
/ ok thanks FIRST / PER 1 , PER 2 and PER 3 / Signed by: PER / By: PER Title: JOB / Attention: TITLED
/ Before TITLED and TITLED / This Agreement is made between FIRM (the "Supplier") and FIRM (the "Customer").
/ Counsel for FIRM : FIRM / The Buyer shall notify FIRM in writing. / FIRM represents the Claimant.
/ with a copy to FIRM , LOC / BRAND my order never arrived / BRAND your app is down again
/ thanks BRAND for the quick refund / hey BRAND why is my flight late? / BRAND I have been on hold for an hour
/ Worst service ever BRAND / HANDLE happy birthday! / HANDLE see you tonight / lunch with HANDLE and HANDLE
/ HANDLE I miss you"""
TITLES = """Mr / Mrs / Ms / Dr / Dr. / Prof. / Judge / Justice / Mr Justice / Mrs Justice / Mr. Justice
/ Lord Justice / Lady Justice / Chief Justice / His Honour Judge / Sir / Councillor / Detective / Nurse / Rev.
/ Professor"""
JOBS = """Sales Manager / Chief Executive Officer / CEO / Head of Marketing / Senior Engineer / Partner
/ Director / Office Assistant / Vice President / General Counsel / Account Executive / Project Lead
/ Customer Support"""
SUFFIXES = """LLP / P.C. / L.L.P. / LLC / Ltd / Ltd. / Inc. / plc / GmbH / S.A. / N.A. / L.P. / Limited
/ Associates"""
SIZE = 30_000  # sentences


def choices(listed: str) -> list[str]:
    return re.split(r"\s+/\s+", listed)


class Slots:
    def __init__(self, documents: list[Document], tokenizer: Tokenizer) -> None:
        self._rng, self._tokenizer = random.Random(0), tokenizer
        names = names_in(documents)
        self._names = {
            label: [
                name for name in names[label] if all(word.isalpha() and word[0].isupper() for word in name)
            ]
            for label in ("PER", "ORG", "LOC")
        }
        self._people = [name for name in self._names["PER"] if len(name) == 2]
        self._brands = [name for name in self._names["ORG"] if len(name) == 1 and not name[0].isupper()]

    def __call__(self, slot: str) -> list[str | Name]:
        pick = self._rng.choice
        (first, last), partners = pick(self._people), [pick(self._people)[1] for _ in range(3)]
        match slot:
            case "PER":
                return [
                    Name(
                        pick([(first, last)] * 4 + [(f"{first[0]}.", last), (first, partners[0], last)]), slot
                    )
                ]
            case "ORG" | "LOC":
                return [Name(pick(self._names[slot]), slot)]
            case "FIRST":
                return [Name([pick([first, first, first.lower()])], "PER")]
            case "TITLED":
                return [
                    *self._words(pick(choices(TITLES))),
                    Name(pick([[last], [last], [first, last]]), "PER"),
                ]
            case "JOB":
                return self._words(pick(choices(JOBS)))
            case "FIRM":
                firm = pick([" ", ", "]).join(partners[: pick([1, 2, 2, 3])])
                firm += f" {pick(['&', '&', '&amp;'])} {last}"
                firm = pick([firm, firm, last, *pick(self._brands)])
                return [Name(self._words(f"{firm}{pick([' ', ' ', ', '])}{pick(choices(SUFFIXES))}"), "ORG")]
            case "BRAND":
                (brand,) = pick(self._brands)
                return [
                    Name(
                        [f"@{pick([brand, brand, brand.lower(), f'{brand}Help', f'{brand}Support'])}"], "ORG"
                    )
                ]
            case "HANDLE":
                handle = pick(
                    [first + last, f"{first}_{last}", f"{first}{self._rng.randrange(99)}", first[0] + last]
                )
                return [Name([f"@{pick([handle, handle.lower()])}"], "PER")]
        return [slot]

    def _words(self, text: str) -> list[str | Name]:
        return [word for sentence in self._tokenizer.split([text])[0].sentences for word in sentence.tokens]


def everyday(text: list[Document], web: list[Document], tokenizer: Tokenizer) -> Iterator[Document]:
    """Half are forms. The rest are sentences in which one name gives way to one of a rarer shape."""
    rng, slots = random.Random(0), Slots(text, tokenizer)
    forms = [
        [word for each in form.sentences for word in each.tokens] for form in tokenizer.split(choices(FORMS))
    ]
    rarer = {"PER": ["TITLED", "TITLED", "HANDLE"], "ORG": ["FIRM", "FIRM", "BRAND"]}
    sentences = [template_of(s) for s in sentences_of(text + web) if len(s.tokens) < 22 and not s.unknown]
    sentences = [each for each in sentences if any(getattr(part, "label", "") in rarer for part in each)]
    for _ in range(SIZE // 2):
        yield Document([filled([part for slot in rng.choice(forms) for part in slots(slot)])])
        template = list(rng.choice(sentences))
        place = rng.choice([n for n, part in enumerate(template) if getattr(part, "label", "") in rarer])
        template[place : place + 1] = slots(rng.choice(rarer[template[place].label]))
        yield Document([filled(template)])
