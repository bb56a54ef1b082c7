import pytest

from nerkit.corpus.checks import check_data

PLACES = "".join(f"Oslo B-LOC\n{n} O\n\n" for n in range(5))


@pytest.fixture
def check(read):
    def found(train, dev=None):
        problems = check_data(read(train).documents, read(dev).documents if dev else ())
        return [(problem.kind, problem.line, problem.message) for problem in problems]

    return found


def test_sound_data_has_no_problems(check):
    assert check(PLACES, "Bergen B-LOC\n") == []


def test_a_label_seen_only_in_dev_is_reported(check):
    ((kind, line, message),) = check(PLACES, "at O\nAcme B-ORG\n")
    assert (kind, line, message.split()[0]) == ("unseen label", 2, "ORG")


def test_a_shared_sentence_is_reported_with_both_places(check):
    ((kind, line, message),) = check(PLACES, "no O\n\nOslo B-LOC\n2 O\n")
    assert (kind, line, message.split(":")[-1]) == ("dev sentence in train", 3, "7")


def test_a_rare_label_and_an_inconsistent_phrase_are_reported(check):
    assert check(PLACES + "Oslo B-ORG\n") == [
        ("rare label", 16, "ORG has only 1 training example"),
        ("inconsistent phrase", 16, "'Oslo' is ORG here; in all, LOC 5, ORG 1"),
    ]


def test_a_forgotten_entity_is_reported_unless_the_tag_is_not_known(check):
    assert check(PLACES + "Oslo O\n") == [("inconsistent phrase", 16, "'Oslo' is O here; in all, LOC 5, O 1")]
    assert check(PLACES + "Oslo ?\n\n# annotates = LOC\nhi O\n") == []


def test_a_misspelt_declaration_is_reported(check):
    assert [kind for kind, _, _ in check("# annotates = LOC Loc\n" + PLACES)] == ["unused label"]


def test_lost_sentence_breaks_are_reported(check):
    assert [kind for kind, _, _ in check(PLACES + "and O\n" * 4000)] == ["very long sentence"]


def test_labels_that_differ_only_in_case_are_reported(check):
    assert ("similar labels", 16) in [problem[:2] for problem in check(PLACES + "Bergen B-loc\n")]


@pytest.mark.parametrize(
    "content",
    [
        "Dana PER:B\nReyes PER:I\nleft O\n",
        "Dana B:PER\nReyes I:PER\nleft O\n",
        [{"text": "Dana Reyes", "label": [[0, 4, "B-PER"], [5, 10, "I-PER"]]}],
    ],
)
def test_tags_that_were_read_as_labels_are_reported_first(check, content):
    kind, _, message = check(content)[0]
    assert kind == "tags as labels"
    assert "write the tags B-PER and I-PER" in message
