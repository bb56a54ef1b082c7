import random
from itertools import product

import numpy as np
import pytest

from nerkit.api.evaluate import evaluate
from nerkit.evaluation.resampling import difference_interval, f1_interval, p_value
from nerkit.evaluation.scores import Counts


def system(seed, units, skill):
    rng = random.Random(seed)
    return [
        Counts(3, 3 + (rng.random() > skill), sum(rng.random() < skill for _ in "abc")) for _ in range(units)
    ]


def plain_bootstrap(units):
    table = np.array(units)
    gold, predicted, correct = (
        table[np.random.default_rng(1).integers(len(units), size=(5000, len(units)))].sum(1).T
    )
    return 2 * correct / (gold + predicted)


def test_intervals_agree_with_drawing_the_units_one_by_one():
    first, second = system(1, 200, 0.8), system(2, 200, 0.7)
    ones, others = plain_bootstrap(first), plain_bootstrap(second)
    assert f1_interval(first) == pytest.approx(np.quantile(ones, [0.025, 0.975]), abs=0.004)
    assert difference_interval(first, second) == pytest.approx(
        np.quantile(ones - others, [0.025, 0.975]), abs=0.005
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_p_value_agrees_with_trying_every_swap(seed):
    first, second = system(seed, 10, 0.8), system(seed + 10, 10, 0.6)
    choices = product(*([pair, pair[::-1]] for pair in zip(first, second, strict=True)))
    totals = (map(Counts.sum, zip(*choice, strict=True)) for choice in choices)
    gaps = [abs(one.f1 - other.f1) for one, other in totals]
    assert p_value(first, second) == pytest.approx(np.mean(np.array(gaps) >= gaps[0] - 1e-9), abs=0.03)


def test_a_system_does_not_differ_from_itself():
    units = system(0, 50, 0.8)
    assert (difference_interval(units, units), p_value(units, units)) == ((0, 0), 1)


def test_the_same_counts_give_the_same_interval():
    assert f1_interval(system(0, 50, 0.8)) == f1_interval(system(0, 50, 0.8)[::-1])


def test_one_sentence_gives_no_interval_and_proves_nothing(score, tag_file):
    result = score("B-PER", "B-PER", against=tag_file("rival", ["O"]))
    assert (result.interval, result.difference[1:]) == (None, (1, None, 1))


def test_mistakes_that_cluster_in_documents_widen_the_interval(tmp_path):
    def scored(marker):
        documents = (marker + f"Dana B-PER {tag}\n\n" * 10 for tag in ["B-PER", "B-LOC"] * 20)
        (tmp_path / "both").write_text("".join(documents))
        return evaluate(tmp_path / "both")

    documents, sentences = scored("-DOCSTART- O O\n\n"), scored("")
    assert (documents.unit, sentences.unit) == ("documents", "sentences")
    assert np.ptp(documents.interval) > 2.5 * np.ptp(sentences.interval)


def test_a_few_sentences_without_a_mistake_do_not_prove_perfection():
    assert f1_interval([Counts(1, 1, 1)] * 10) == pytest.approx((0.839, 1), abs=0.001)
    assert f1_interval([Counts(1, 0, 0)] * 10) == pytest.approx((0, 0.434), abs=0.001)
