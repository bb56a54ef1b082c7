"""The lattice and the loss, against a list of every path."""

from itertools import pairwise, product

import numpy as np
import pytest
import torch

from nerkit.crf import moves
from nerkit.crf.lattice import EDGE, Lattice
from nerkit.crf.tagset import TagSet
from nerkit.models.bilstm.network.loss import negative_log_likelihood, token_loss

TAGS = TagSet(["A"])

problems = pytest.mark.parametrize(("seed", "scale"), list(product(range(4), [1, 30, 10_000])))


@pytest.fixture(autouse=True, params=["every pair", "by structure"])
def _moves(request, monkeypatch):
    if request.param == "by structure":
        monkeypatch.setattr(moves, "_FEW_FOR_BEST", 0)
        monkeypatch.setattr(moves, "_FEW_FOR_SUMS", 0)


def draw(seed, scale):
    """Sentences with random scores, and a random mask that leaves a path through O."""
    rng = np.random.default_rng(seed)
    lengths = rng.integers(1, 5, rng.integers(1, 6))
    emissions = rng.normal(0, scale, (lengths.sum(), len(TAGS)))
    transitions = np.where(TAGS.legal_transitions(), rng.normal(0, scale, (len(TAGS) + 1,) * 2), -np.inf)
    mask = rng.random(emissions.shape) < 0.7
    mask[:, 0] = True
    return emissions, transitions, lengths, mask


def sentences(array, lengths):
    return [array[end - length : end] for length, end in zip(lengths, lengths.cumsum(), strict=True)]


def every_path(emissions, transitions):
    def score(path):
        moves = sum(transitions[step] for step in pairwise([EDGE, *path, EDGE]))
        return moves + sum(emissions[place] for place in enumerate(path))

    return {path: score(path) for path in product(range(emissions.shape[1]), repeat=len(emissions))}


def log_sum(scores):
    return np.logaddexp.reduce(list(scores))


@problems
def test_viterbi_finds_the_best_of_all_paths(seed, scale):
    emissions, transitions, lengths, mask = draw(seed, scale)
    emissions = np.where(mask, emissions, -np.inf)
    found = sentences(Lattice(emissions, transitions, lengths).best_path(), lengths)
    for path, own in zip(found, sentences(emissions, lengths), strict=True):
        paths = every_path(own, transitions)
        assert tuple(path) == max(paths, key=paths.get)


@problems
def test_a_span_is_as_likely_as_the_paths_that_hold_it(seed, scale):
    emissions, transitions, lengths, mask = draw(seed, scale)
    emissions = np.where(mask, emissions, -np.inf)
    lattice = Lattice(emissions, transitions, lengths)
    best = lattice.best_path()
    for origin, own in zip(lengths.cumsum() - lengths, sentences(emissions, lengths), strict=True):
        paths = every_path(own, transitions)
        for start in range(len(own)):
            for end in range(start + 1, len(own) + 1):
                tags = tuple(best[origin + start : origin + end])
                holding = [score for path, score in paths.items() if path[start:end] == tags]
                found = lattice.probabilities(best, np.array([origin + start]), np.array([origin + end]))
                assert found == pytest.approx(np.exp(log_sum(holding) - log_sum(paths.values())), abs=1e-8)


@problems
@pytest.mark.parametrize("fully_known", [True, False])
def test_the_loss_and_its_gradient_are_those_of_enumeration(seed, scale, fully_known):
    emissions, transitions, lengths, known = draw(seed, scale)
    if fully_known:
        known = TAGS.agreeing_with(Lattice(-emissions, transitions, lengths).best_path())
    ours, theirs = ([torch.tensor(x, requires_grad=True) for x in (emissions, transitions)] for _ in "ab")
    loss = negative_log_likelihood(*ours, lengths, np.ones_like(known), known)

    expected = 0
    for own, allowed in zip(sentences(theirs[0], lengths), sentences(known, lengths), strict=True):
        paths = [
            path for path, score in every_path(np.zeros(own.shape), transitions).items() if score > -np.inf
        ]
        tags = torch.tensor([[EDGE, *path, EDGE] for path in paths])
        scores = own[range(len(own)), tags[:, 1:-1]].sum(1) + theirs[1][tags[:, :-1], tags[:, 1:]].sum(1)
        agrees = [bool(allowed[range(len(own)), path].all()) for path in paths]
        expected = expected + scores.logsumexp(0) - scores[agrees].logsumexp(0)

    (2 * loss).backward()
    (2 * expected).backward()
    assert loss.item() == pytest.approx(expected.item(), abs=1e-7)
    for found, wanted in zip(ours, theirs, strict=True):
        assert found.grad.numpy() == pytest.approx(wanted.grad.numpy(), abs=1e-7)


@pytest.mark.parametrize(("seed", "scale"), list(product(range(3), [1, 4, 60])))
@pytest.mark.parametrize("is_constrained", [True, False])
def test_several_labels_in_single_precision_agree_with_enumeration(seed, scale, is_constrained):
    rng, tags, lengths = np.random.default_rng(seed), TagSet(["A", "B", "C"]), np.array([3, 1, 2])
    emissions = rng.normal(0, scale, (6, len(tags))).astype(np.float32)
    emissions[:, 0] += scale
    legal = tags.legal_transitions() | (not is_constrained)
    transitions = np.where(legal, rng.normal(0, scale / 2, legal.shape), -np.inf).astype(np.float32)
    lattice = Lattice(emissions, transitions, lengths)
    found = (sentences(array, lengths) for array in (emissions, lattice.best_path(), lattice.marginals))
    for own, path, marginals, log_partition in zip(*found, lattice.log_partition, strict=True):
        paths = every_path(own.astype(float), transitions.astype(float))
        total, expected = log_sum(paths.values()), np.zeros(own.shape)
        for each, score in paths.items():
            expected[range(len(own)), each] += np.exp(score - total)
        assert tuple(path) == max(paths, key=paths.get)
        assert log_partition == pytest.approx(total, abs=1e-3)
        assert marginals == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("behind", [60, 150, 900])
def test_a_path_that_falls_far_behind_and_catches_up_is_not_lost(behind):
    emissions = np.full((5, len(TAGS)), -np.inf, np.float32)
    emissions[:, 0] = 0
    emissions[range(5), [1, 2, 2, 2, 3]] = np.array([-0.5, -0.5, 2, -0.5, -0.5]) * behind
    lattice = Lattice(emissions, np.where(TAGS.legal_transitions(), 0, -np.inf), np.array([5]))
    assert lattice.marginals[:, 0] == pytest.approx([0.5] * 5, abs=1e-4)


def test_the_token_loss_is_smoothed_cross_entropy_where_the_tags_are_known():
    emissions, tags = torch.randn(6, 2 * len(TAGS)), np.array([0, 4, 1, 2, 3, 0])
    expected = torch.nn.functional.cross_entropy(
        emissions[:, : len(TAGS)], torch.tensor(tags), reduction="sum", label_smoothing=0.05
    )
    assert token_loss(emissions, TAGS.agreeing_with(tags)[None]) == pytest.approx(expected)
