import json

import pytest

from nerkit.api.evaluate import evaluate
from nerkit.errors import NerkitError

COLUMNS = "Dana B-PER\nleft O\n\nOslo B-LOC\nis O\ncold O\n"


def record(text, *entities, **fields):
    spans = [dict(zip(["start", "end", "label", "score"], entity, strict=False)) for entity in entities]
    return json.dumps({"text": text, "entities": spans, **fields}) + "\n"


@pytest.fixture
def compare(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(gold, predicted, against=None):
        for name, text in {"gold": gold, "pred": predicted, "rival": against or ""}.items():
            (tmp_path / name).write_text(text, "utf-8")
        return evaluate("gold", pred="pred", against=against and "rival")

    return run


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        (COLUMNS.replace("is", "was"), "pred:5: found 'was', but gold:5 has 'is'"),
        (COLUMNS.replace("\n\n", "\n"), "pred:3: found 'Oslo', but gold:3 has the end of a sentence"),
        (COLUMNS.replace("is O\n", "\nis O\n"), "pred:5: found the end of a sentence, but gold:5 has 'is'"),
        ("Dana B-PER\nleft O\n", "pred:3: found the end of the file, but gold:4 has 'Oslo'"),
        (COLUMNS + "\nmore O\n", "pred:8: found 'more', but gold:7 has the end of the file"),
        (
            record("Dana left") + record("Oslo was cold"),
            "pred:2: found 'Oslo was cold', but gold:5 has 'Oslo is",
        ),
        (record("Dana left"), "pred:1: found the end of the file, but gold:4 has 'Oslo is cold'"),
        (
            record("Dana left Oslo is cold", (5, 14, "LOC")),
            "pred:1: 'left Oslo' runs past the end of a document",
        ),
    ],
)
def test_predictions_for_another_text_are_refused_where_the_files_part(compare, predicted, message):
    with pytest.raises(NerkitError) as error:
        compare(COLUMNS, predicted)
    assert str(error.value).startswith(message)


def test_document_markers_need_not_agree(compare):
    assert compare("-DOCSTART- O\n\n" + COLUMNS, COLUMNS).f1 == 1


def test_spans_are_scored_against_columns_whatever_their_spacing_and_mistakes_keep_golds_lines(compare):
    result = compare(COLUMNS, record("  Dana   left\nOslo is cold", (2, 6, "PER"), (22, 26, "LOC")))
    assert result.total == (2, 2, 1)
    assert [(each.match.kind, each.line) for each in result.mistakes] == [("missed", 4), ("spurious", 6)]


def test_columns_are_scored_against_spans(compare):
    gold = record("Dana left", (0, 4, "PER")) + record("") + record("Oslo is cold", (0, 4, "LOC"))
    assert compare(gold, COLUMNS).total == (2, 2, 2)


def test_a_prediction_that_ends_inside_a_token_has_a_wrong_boundary(compare):
    text = "Osloer Dana"
    (mistake,) = compare(record(text, (0, 6, "LOC")), record(text, (0, 4, "LOC"))).mistakes
    assert (mistake.match.kind, mistake.sides) == ("boundary", (("Osloer", "LOC"), ("Oslo", "LOC")))


def test_a_spurious_part_of_a_token_still_counts(compare):
    assert compare(record("Osloer Dana"), record("Osloer Dana", (0, 4, "LOC"))).errors["spurious"] == 1


def test_two_systems_are_paired_though_one_runs_across_sentences(compare):
    text = "We met Dana. Reyes left."
    gold = record(text, (7, 11, "PER"), (13, 18, "PER"))
    result = compare(gold, gold, against=record(text, (7, 18, "PER")))
    assert (result.total, result.rival.total, result.difference.lead) == ((2, 2, 2), (2, 1, 0), 1)


def test_nested_entities_are_scored_together_and_by_depth(compare):
    text = "复旦大学附属华山医院在上海"
    gold = record(text, (0, 10, "ORG"), (0, 4, "ORG"), (6, 10, "ORG"), (11, 13, "LOC"))
    result = compare(gold, record(text, (0, 10, "ORG"), (0, 4, "ORG"), (6, 8, "LOC")))
    assert (result.total, result.depths) == ((4, 3, 2), {"outer": (2, 1, 1), "inner": (2, 2, 1)})


def test_the_order_of_two_labels_on_the_same_words_does_not_matter(compare):
    both = [(0, 4, "LOC"), (0, 4, "ORG")]
    result = compare(record("Oslo won", *both), record("Oslo won", *both[::-1]))
    assert result.depths == {"outer": (1, 1, 1), "inner": (1, 1, 1)}


def test_labels_that_gold_does_not_annotate_are_not_spurious(compare):
    text = "Dana left Oslo"
    predicted = record(text, (0, 4, "PER"), (5, 9, "PER"), (10, 14, "LOC"))
    result = compare(record(text, (0, 4, "PER"), annotates=["PER"]), predicted)
    assert (result.labels, result.unjudged) == ({"PER": (1, 2, 1)}, 1)


def test_scores_give_a_calibration_error(compare):
    text = "a b c d e"
    gold = record(text, (0, 1, "X"), (2, 3, "X"))
    scored = [(0, 1, "X", 1.0), (2, 3, "Y", 0.9), (4, 5, "X", 0.95), (6, 7, "X", 0.2)]
    result = compare(gold, record(text, *scored)).as_dict()
    assert result["ece"] == pytest.approx((3 * (0.95 - 1 / 3) + 0.2) / 4)
    assert compare(gold, gold).as_dict()["ece"] is None


def test_blank_gold_is_refused(compare):
    with pytest.raises(NerkitError, match="nothing to score"):
        compare(record(" "), record(" "))
