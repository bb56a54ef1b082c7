import random

import pytest

from nerkit.documents import sentences_of
from nerkit.rules.matcher import Rules
from nerkit.text.tokenizer import Tokenizer

RULES = Rules.load(["contacts"])
CONTACTS = {
    "EMAIL": """jo@example.com; Jo.Li+news@mail.example.co.uk; o'neil_7@example.org; zoë@bücher.example;
        4155550132@sms.example.net; jo [at] example [dot] com; jo at example dot com; ｊｏ＠example.com;
        example.com@example.org""",
    "URL": """https://example.com; http://example.org/a/b?c=1&d=%20#e; www.example.de; example.com/in/jo-li;
        https://example.org/wiki/Oslo_(city); ftp://jo:pw@example.net:21/x; http://192.0.2.1:8080/x""",
    "IP": "192.0.2.1; 10.0.0.255; 2001:db8::1; fe80::1ff:fe23:4567:890a; 2001:db8:0:0:8:800:200c:417a",
    "IBAN": """GB82 WEST 1234 5698 7654 32; DE89370400440532013000; NO93 8601 1117 947; be68 5390 0754 7034;
        FR14 2004 1010 0505 0001 3M02 606""",
    "CARD": "4111 1111 1111 1111; 5555-5555-5555-4444; 3782 822463 10005; 4012888888881881",
    "PHONE": """415-555-0132; (415) 555-0132; +1 (415) 555-0132; 415.555.0132; 4155550132; 555-0132;
        1-800-555-0199; 415-555-0132x12; 415 555 0132 ext. 4; +44 20 7946 0958; +44 (0)20 7946 0958;
        020 7946 0958; 07700 900123; (02) 5550 1234; 01 99 00 12 34; 01.99.00.12.34; 030/23125 123;
        +4915112345678; 0044 20 7946 0958; (+34) 612 345 678; 13800138000; 138 0013 8000; 010-12345678;
        98765 43210; 8 (916) 123-45-67; (11) 91234-5678; １３８００１３８０００""",
}
EXAMPLES = [(label, one.strip()) for label, examples in CONTACTS.items() for one in examples.split(";")]


def found(text, tokenizer=Tokenizer(keep_hyphens=True), rules=RULES):  # noqa: B008
    (document,) = documents = tokenizer.split([text])
    for sentence, spans in zip(sentences_of(documents), rules.match(documents), strict=True):
        sentence.spans = spans
    return [(entity.label, entity.text) for entity in document.entities()]


@pytest.mark.parametrize(("label", "contact"), EXAMPLES)
def test_a_contact_is_found_whole_in_any_setting(label, contact):
    for frame in "{}", "Use {} from now on.", "It is {}.", "We have it ({}), thanks", "Jo <{}>":
        assert found(frame.format(contact)) == [(label, contact)]
    assert found(f"请用{contact}，谢谢", Tokenizer("character")) == [(label, contact)]


@pytest.mark.parametrize(
    "text",
    [
        "on 2021-03-03 10:15:30, 01.02.2021 at 9, 03/04/21 and in 1998-2004",
        "call me on 01.02.2021 or text 2021-03-03",
        "it cost $4155550132, 612 345 000 euros or 1,234,567.89 for 200-1000 people",
        "order 4155550132, invoice no. 0123456789, ISBN 978-0-306-40615-7, pp. 998-1004, MA 02134-1234",
        "version 1.2.3.4, 999.1.1.1, 1.2.3.4.5, std::face, x[1::2], at +37.774929",
        "see notes.txt, main.py and e.g. @dana, or meet me at home.Then we left",
        "4111 1111 1111 1112 and GB82 WEST 1234 5698 7654 33",
    ],
)
def test_other_numbers_and_dotted_words_are_left_alone(text):
    assert found(text) == []


def test_a_word_for_a_phone_makes_any_group_of_digits_one():
    assert found("Tel: 22 34 56 78") == [("PHONE", "22 34 56 78")]
    assert found("Won: 22 34 56 78") == []


def test_check_digits_tell_where_a_number_ends():
    assert found("2024 4111 1111 1111 1111 123") == [("CARD", "4111 1111 1111 1111")]
    assert found("BE68 5390 0754 7034 from me") == [("IBAN", "BE68 5390 0754 7034")]


@pytest.mark.parametrize("number", ["4012888888881881", "DE89370400440532013000"])
def test_any_one_wrong_digit_fails_the_check(number):
    chance = random.Random(1)
    for place in range(2, len(number)):
        digit = chance.choice([one for one in "0123456789" if one != number[place]])
        assert found(number[:place] + digit + number[place + 1 :]) == []


def test_contacts_and_numbers_work_together():
    both = Rules.load(["numbers", "contacts"])
    assert found("Call 415-555-2019 by Friday", rules=both) == [("PHONE", "415-555-2019"), ("DATE", "Friday")]
