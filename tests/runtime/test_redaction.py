import random
import re

import pytest

import nerkit
from nerkit.documents import Entity
from nerkit.runtime.redaction.cover import Cover
from nerkit.runtime.redaction.cues import cued_names
from nerkit.runtime.redaction.finding import Found, find
from nerkit.runtime.redaction.names import Names
from nerkit.runtime.redaction.redactor import redacted


def given(marked, names=None):
    """Redact a text in which only `{Name}` and `{text|LABEL}` were found."""
    text, entities = "", []
    for number, piece in enumerate(re.split(r"\{(.*?)\}", marked, flags=re.DOTALL)):
        if number % 2:
            piece, _, label = piece.partition("|")
            entities.append(Entity(len(text), len(text) + len(piece), label or "PER", piece))
        text += piece
    return next(redacted([text], [Found([], entities, [], [])], names or Names()))


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Dana, REYES and dana's dog: {Dana Reyes}", "[PER_1], [PER_1] and [PER_1]'s dog: [PER_1]"),
        ("{Ms Dana Reyes}, {D. Reyes}, @danareyes, dana_reyes92", "[PER_1], [PER_1], @[PER_1], [PER_1]92"),
        ("{Dana Reyes} and {Tom Reyes}: Tom, Reyes", "[PER_1] and [PER_2]: [PER_2], [PER_3]"),
        ("{José Núñez} is joses dad, not Josephine", "[PER_1] is [PER_1]s dad, not Josephine"),
        ("{Will van Dam} will go by van. Will he?", "[PER_1] will go by van. [PER_1] he?"),
        ("{Apple|ORG} has an apple. {APPLE|LOC}", "[ORG_1] has an apple. [ORG_1]"),
        ("{Acme Labs|ORG}: acme labs has labs", "[ORG_1]: [ORG_1] has labs"),
        ("{王小明}来了，小明和王伟走了", "[PER_1]来了，[PER_1]和王伟走了"),
        ("We met {Dana\nReyes} and Dana", "We met [PER_1]\n[PER_1] and [PER_1]"),
        ("{415-555-0132|PHONE} is {(415) 555 0132|PHONE}", "[PHONE_1] is [PHONE_1]"),
    ],
)
def test_every_mention_of_a_name_gets_its_placeholder(marked, expected):
    assert given(marked) == expected


def test_a_suspected_word_beside_a_name_does_not_make_another_person():
    text = "Dana said so. Dana Reyes"
    tagged = [Entity(0, 4, "PER", "Dana"), Entity(14, 24, "PER", "Dana Reyes")]
    found = Found([], tagged, [], [Entity(0, 9, "PER", "Dana said")])
    assert list(redacted([text], [found], Names())) == ["[PER_1] so. [PER_1]"]


def test_a_full_name_that_comes_later_joins_its_first_name():
    names = Names()
    assert [given(one, names) for one in ("{Tom}, {Dana}", "{Dana Reyes}", "reyes")] == [
        "[PER_1], [PER_2]",
        "[PER_2]",
        "[PER_2]",
    ]


@pytest.mark.parametrize(
    "marked",
    [
        "Last name: {He}\r\nFirst name: {bo}\r\nCompany name: Acme\r\nName: unknown",
        "Name: {Hope Long} DOB: 1990\nApproved by: {tom hall}",
        "Your name *\n{Joy Banks}\n| Name | Role | Phone |",
        "To: {Stone}, {Rob}\nCustomer: my order is late\nAgent: Thank you",
        "[09:14] {priya}: hi all\n12/03/24, 6:02 PM - {Nuno T}: hey {sam}, ask @{lin.k}\n<{kasper}> hi team",
        "my name is {may chen} and dr {patel} knows me\nKind regards,\n{Bart}",
        "姓名：{王小明} 性别：男",
    ],
)
def test_the_layout_gives_names_away(marked):
    text = re.sub("[{}]", "", marked)
    assert {text[start:end] for start, end in cued_names(text)} == set(re.findall(r"\{(.*?)\}", marked))


def test_a_cover_hides_every_letter_that_was_found_and_no_two_of_its_parts_overlap():
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices("ab -,\n", k=30))
        edges = [sorted(chance.sample(range(31), 2)) for _ in range(8)]
        entities = [Entity(start, end, chance.choice(["PER", "X"]), text[start:end]) for start, end in edges]
        cover = Cover.of(text, Found(*(entities[kind::4] for kind in range(4))))
        hidden = [place for entity in cover.entities() for place in range(entity.start, entity.end)]
        assert hidden == sorted(set(hidden))
        wanted = {place for start, end in edges for place in range(start, end) if text[place].isalpha()}
        assert {place for place in hidden if text[place].isalpha()} == wanted


def test_more_is_hidden_than_the_model_would_tag(english, sample):
    tagger = nerkit.load(english)
    texts = ["We think that Quorra Vantix has left.", "They said Blenheim was late.", "ask zubin about it"]

    def letters(entities):
        return {
            (number, at) for number, some in enumerate(entities) for one in some for at in range(*one[:2])
        }

    found = find(tagger, texts)
    hidden = letters(Cover.of(text, one).entities() for text, one in zip(texts, found, strict=True))
    assert hidden > letters(tagger.stream(texts))
