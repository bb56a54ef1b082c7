import json

import pytest

import nerkit


def test_text_comes_back_as_it_was_but_for_the_placeholders(tagged):
    text = "Marie Curie was born in Warsaw.\r\n\r\n  Write to marie at mc@example.com,\tor call 415-555-0132 "
    expected = "[PER_1] was born in [LOC_1].\r\n\r\n  Write to [PER_1] at [EMAIL_1],\tor call [PHONE_1] "
    assert tagged({"in.txt": text}, "redacted") == expected


def test_a_name_keeps_its_number_through_a_long_file_and_each_file_starts_afresh(tagged):
    filler = "\n" * 130_000
    files = {
        "a.txt": f"Marie Curie met Niels Bohr.{filler}Bohr thanked Curie.",
        "b.txt": "Niels Bohr left.\n",
    }
    assert (
        tagged(files, "redacted") == f"[PER_1] met [PER_2].{filler}[PER_2] thanked [PER_1].\n[PER_1] left.\n"
    )


def test_a_table_keeps_its_form_and_its_other_cells_lose_their_people_and_contacts(tagged):
    table = (
        '\ufeffid;surname;phone;city;text\n4155550132;Long;22 34 56 78;Lyon;"=Marie Curie came;\nshe left"\n'
    )
    assert tagged({"in.csv": table}, "redacted") == (
        "\ufeffid;surname;phone;city;text\r\n4155550132;[PER_1];[PHONE_1];Lyon;"
        '"\'=[PER_2] came;\nshe left"\r\n'
    )


def test_each_record_is_a_document_with_values_at_any_depth(tagged):
    first = {"n": 1.5, "text": "Marie Curie left Warsaw.", "old": [{"text": "Warsaw", "at": 17}], "x": None}
    second = {"user": {"first_name": "niels", "tel": 4155550132}, "text": "so niels left"}
    output = tagged({"in.jsonl": "\n".join(map(json.dumps, [first, second]))}, "redacted")
    assert list(map(json.loads, output.splitlines())) == [
        {"n": 1.5, "text": "[PER_1] left [LOC_1].", "old": [{"text": "[LOC_1]", "at": 17}], "x": None},
        {"user": {"first_name": "[PER_1]", "tel": "[PHONE_1]"}, "text": "so [PER_1] left"},
    ]


def test_a_page_gives_its_visible_text(tagged):
    assert tagged({"in.html": "<p>We met <b>Marie Curie</b>.</p>"}, "redacted") == "We met [PER_1].\n"


def test_what_cannot_be_redacted_is_refused(tagged):
    with pytest.raises(nerkit.NerkitError, match=r"in\.conll:1: this is split into tokens"):
        tagged({"in.conll": "Marie B-PER\n"}, "redacted")
    with pytest.raises(nerkit.NerkitError, match="leave out --min-score"):
        tagged({"in.txt": "Marie"}, "redacted", tagger=nerkit.load(min_score=0.9))


def test_a_pipe_gets_each_answer_at_once_and_its_names_are_remembered(start_nerkit):
    process = start_nerkit("tag", "--format", "redacted")
    for line, answer in (
        ("Marie Curie left.", "[PER_1] left."),
        ("Niels Bohr saw curie", "[PER_2] saw [PER_1]"),
    ):
        print(line, file=process.stdin, flush=True)
        assert process.stdout.readline() == answer + "\n"
