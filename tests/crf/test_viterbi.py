"""Viterbi with its pruning, against the plain algorithm, on problems too large to enumerate."""

import numpy as np
import pytest

from nerkit.crf.lattice import EDGE, Lattice
from nerkit.crf.pruning import in_doubt, most_by_moves
from nerkit.crf.tagset import TagSet


def plain_viterbi(emissions, transitions):
    scores, pointers = transitions[EDGE, :EDGE] + emissions[0], []
    for own in emissions[1:]:
        rivals = scores[:, None] + transitions[:EDGE, :EDGE]
        scores = rivals.max(axis=0) + own
        pointers.append(rivals.argmax(axis=0))
    path = [(scores + transitions[:EDGE, EDGE]).argmax()]
    for best in reversed(pointers):
        path.append(best[path[-1]])
    return path[::-1]


def draw(seed, labels, prefixes="OBIES"):
    """As a trained model's: most tokens lean to the first tag, and some are held to one by a rule."""
    rng, tags = np.random.default_rng(seed), TagSet([f"L{n}" for n in range(labels)], prefixes)
    lengths, legal = rng.integers(1, 25, 25), tags.legal_transitions()
    emissions = rng.normal(0, 1.5, (lengths.sum(), len(tags)))
    emissions[:, 0] += rng.choice([0, 5, 9, 14], len(emissions), p=[0.1, 0.2, 0.3, 0.4])
    emissions[rng.choice(len(emissions), 4), :-1] = -np.inf
    return emissions, np.where(legal, rng.normal(0, 0.8, legal.shape), -np.inf), lengths


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("labels", "prefixes"), [(1, "OBIES"), (4, "OBIES"), (30, "OBIES"), (50, "S"), (1, "S")]
)
def test_pruning_never_changes_the_best_path(seed, labels, prefixes):
    emissions, transitions, lengths = draw(seed, labels, prefixes)
    own = np.split(emissions, lengths.cumsum()[:-1])
    expected = [tag for sentence in own for tag in plain_viterbi(sentence, transitions)]
    assert Lattice(emissions, transitions, lengths).best_path().tolist() == expected


def test_only_the_tokens_near_a_likely_entity_are_in_doubt():
    transitions = np.where(TagSet(["A"]).legal_transitions(), 0, -np.inf)
    emissions = np.zeros((9, 5))
    emissions[:, 0] = [5, 5, 5, -7, 5, 5, -7, 5, 5]
    doubts = in_doubt(emissions, most_by_moves(transitions), np.array([6, 1, 2]))
    assert np.flatnonzero(doubts).tolist() == [2, 3, 4, 6]
