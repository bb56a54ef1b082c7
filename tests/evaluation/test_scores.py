import random

import pytest
from seqeval.metrics import classification_report
from seqeval.scheme import IOB2

from nerkit.documents import Document, Sentence, Span
from nerkit.errors import NerkitError
from nerkit.evaluation.comparison import compare, total


def random_tags(rng, length, legal):
    tags = rng.choices(["O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG"], [4, 2, 1, 2, 1, 1], k=length)
    for i, tag in enumerate(tags):
        if legal and tag[0] == "I" and (i == 0 or tags[i - 1][2:] != tag[2:]):
            tags[i] = "B" + tag[1:]
    return tags


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_scores_equal_seqevals_on_random_tags(score, seed, strict):
    rng = random.Random(seed)
    gold = [random_tags(rng, rng.randint(1, 12), legal=strict) for _ in range(60)]
    predicted = [
        [rng.choice([tag, tag, other]) for tag, other in zip(tags, random_tags(rng, 12, False), strict=False)]
        for tags in gold
    ]
    ours = score(*("|".join(map(" ".join, side)) for side in (gold, predicted)), strict=strict)
    mode = {"mode": "strict", "scheme": IOB2} if strict else {}
    theirs = classification_report(gold, predicted, output_dict=True, zero_division=0, **mode)
    del theirs["weighted avg"]
    rows = {**ours.labels, "micro avg": ours.total, "macro avg": ours.macro}
    assert rows.keys() == theirs.keys()
    for name, row in rows.items():
        expected = [theirs[name][key] for key in ("precision", "recall", "f1-score")]
        assert [row.precision, row.recall, row.f1] == pytest.approx(expected)


def test_an_entity_that_opens_with_i_counts_by_conllevals_rule_but_not_by_the_strict_one(score):
    lenient, strict = (score("O B-ORG I-ORG", "O I-ORG I-ORG", strict=strict) for strict in (False, True))
    assert (lenient.f1, lenient.rule, lenient.illegal_transitions) == (1, "conlleval", 1)
    assert (strict.f1, strict.rule, strict.illegal_transitions) == (0, "strict", 1)


def test_predictions_are_iob1_where_gold_is(score):
    result = score("O I-ORG I-ORG B-ORG", "O I-ORG I-ORG B-ORG", strict=True)
    assert (result.total, result.illegal_transitions) == ((2, 2, 2), 0)


def test_neighbouring_bilou_units_are_separate_entities(score):
    tags = "U-LOC U-LOC O B-PER L-PER"
    assert score(tags, tags).total == (3, 3, 3)


@pytest.mark.parametrize("strict", [False, True])
def test_the_pieces_of_a_broken_bmes_entity_are_not_correct(score, strict):
    total = score("B-LOC M-LOC E-LOC", "B-LOC O E-ORG", strict=strict).total
    assert (total.gold, total.correct) == (1, 0)


def test_labels_keep_their_hyphens(score):
    result = score("B-home-city", "B-work-city")
    assert (set(result.labels), result.f1) == ({"home-city", "work-city"}, 0)
    assert [problem.kind for problem in result.problems] == ["no label in common"]


def test_parts_of_speech_are_scored_by_accuracy(score):
    result = score("NOUN VERB NOUN NOUN", "NOUN VERB NOUN ADJ").as_dict()
    assert (result["accuracy"], set(result["labels"])) == (0.75, {"NOUN", "VERB", "ADJ"})


@pytest.mark.parametrize("tags", ["ORG O", "B_PER I_PER"])
def test_tags_spelt_otherwise_are_still_entities(score, tags):
    assert score(tags, tags).total == (1, 1, 1)


def test_a_label_that_gold_lacks_gets_a_row(score):
    result = score("B-PER O", "B-PER B-LOC")
    assert (result.precision, result.recall, result.f1) == pytest.approx((0.5, 1, 2 / 3))
    assert result.labels["LOC"] == (0, 1, 0)


def test_no_entities_at_all_score_zero(score):
    result = score("O O", "O O").as_dict()
    assert (result["f1"], result["macro"]["f1"], result["labels"]) == (0, 0, {})


def test_only_the_chosen_labels_count(score):
    result = score("B-PER B-MISC B-LOC", "B-PER B-LOC B-MISC", labels=["PER", "LOC"])
    assert result.labels == {"PER": (1, 1, 1), "LOC": (1, 1, 0)}


def test_a_chosen_label_that_occurs_nowhere_is_pointed_out(score):
    (problem,) = score("B-PER O", "B-PER O", labels=["PER", "PRE"]).problems
    assert "nothing is labelled PRE; the labels are PER" in problem.message
    with pytest.raises(NerkitError, match="nothing is labelled per"):
        score("B-PER O", "B-PER O", labels=["per"])


def test_a_prediction_on_unknown_tags_is_not_spurious_unless_it_reaches_known_ones(score):
    result = score("B-PER ? ? O|? O B-PER", "B-PER B-LOC I-LOC O|B-LOC I-LOC B-PER")
    assert (result.total, result.unjudged, result.errors["spurious"]) == ((2, 3, 2), 1, 1)


def test_the_dev_score_leaves_out_what_gold_does_not_annotate():
    tokens = ["Dana", "in", "Oslo"]
    gold, found = Sentence(tokens, [Span(0, 1, "PER")]), [Span(0, 1, "PER", 0.9), Span(2, 3, "LOC", 0.9)]
    whole, partial = Document([gold]), Document([gold], annotates=frozenset({"PER"}))
    assert total(compare([whole, whole], [found] * 2)).f1 == pytest.approx(2 / 3)
    assert total(compare([partial, whole], [found] * 2)).f1 == pytest.approx(4 / 5)
    assert total(compare([Document([Sentence(tokens, gold.spans, unknown=[2])])], [found])).f1 == 1
