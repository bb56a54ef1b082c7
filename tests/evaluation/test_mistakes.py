import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nerkit.documents import Span
from nerkit.evaluation.mistakes import match

spans = st.lists(
    st.builds(
        lambda start, length, label: Span(start, start + length, label),
        st.integers(0, 6),
        st.integers(1, 4),
        st.sampled_from("AB"),
    ),
    max_size=6,
    unique=True,
)


@pytest.mark.parametrize(
    ("gold", "predicted", "errors"),
    [
        ("B-PER I-PER", "B-LOC I-LOC", {"label": 1}),
        ("B-PER I-PER", "B-PER O", {"boundary": 1}),
        ("B-PER I-PER", "O B-LOC", {"label_and_boundary": 1}),
        ("B-PER O", "O B-PER", {"missed": 1, "spurious": 1}),
        ("B-PER I-PER", "B-LOC B-PER", {"boundary": 1, "spurious": 1}),
        ("B-LOC B-ORG", "B-ORG I-ORG", {"boundary": 1, "missed": 1}),
    ],
)
def test_each_mistake_has_one_kind(score, gold, predicted, errors):
    assert {kind: count for kind, count in score(gold, predicted).errors.items() if count} == errors


@settings(derandomize=True, max_examples=200)
@given(spans, spans)
def test_every_entity_is_counted_once_and_no_overlapping_two_stay_unpaired(gold, predicted):
    matches = match(gold, predicted)
    assert sorted(each.gold for each in matches if each.gold) == sorted(gold)
    assert sorted(each.predicted for each in matches if each.predicted) == sorted(predicted)
    assert {each.gold for each in matches if each.kind == "correct"} == set(gold) & set(predicted)
    for missed in (each.gold for each in matches if each.kind == "missed"):
        for spurious in (each.predicted for each in matches if each.kind == "spurious"):
            assert missed.end <= spurious.start or spurious.end <= missed.start


def test_a_prediction_pairs_with_the_gold_entity_most_like_it():
    outer, inner, guess = Span(0, 8, "ORG"), Span(0, 3, "ORG"), Span(0, 4, "ORG")
    assert match([outer, inner], [guess]) == [("missed", outer, None), ("boundary", inner, guess)]


def test_the_confusion_matrix_pairs_labels_and_has_o_for_no_entity(score):
    result = score("B-PER I-PER B-LOC B-LOC O", "B-PER O B-ORG O B-ORG")
    assert result.as_dict()["confusion"] == {"PER": {"PER": 1}, "LOC": {"ORG": 1, "O": 1}, "O": {"ORG": 1}}


def test_like_mistakes_are_grouped_with_their_lines_the_most_frequent_first(score):
    first, second = score("B-PER O|O B-LOC|O B-LOC", "O O|O B-ORG|O B-ORG").as_dict()["mistakes"]
    assert (first["kind"], first["count"], second["kind"]) == ("label", 2, "missed")
    assert (first["gold"], first["predicted"]["label"]) == ({"text": "w1", "label": "LOC"}, "ORG")
    assert [(place["line"], place["context"]) for place in first["places"]] == [(5, "w0 w1"), (8, "w0 w1")]


def test_the_context_of_a_mistake_is_short_in_a_long_sentence(score):
    (mistake,) = score("O " * 50 + "B-PER" + " O" * 50, "O " * 101).mistakes
    before, text, after = mistake.context
    assert (before[:4], text, after[-4:]) == ("…w42", "w50", "w58…")
