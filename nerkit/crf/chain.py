"""A CRF's transitions, made ready once for any number of lattices."""

from functools import cached_property

import numpy as np

from nerkit.arrays import Array
from nerkit.crf.moves import EDGE, Moves
from nerkit.crf.pruning import most_by_moves
from nerkit.crf.semirings import Semiring
from nerkit.crf.tagset import OUT


class Chain:
    """Sums divide every score by the `temperature`, which changes no best path."""

    def __init__(self, transitions: Array, temperature: float = 1.0) -> None:
        self.transitions, self.temperature = transitions, temperature
        self.peak = float(transitions.max())  # sums take it off every move, so that none is above 1
        self._moves: dict[tuple[Semiring, bool], Moves] = {}

    @cached_property
    def by_moves(self) -> Array:
        return most_by_moves(self.transitions)

    @cached_property
    def in_runs(self) -> Array:
        """For runs of tokens, which may border on an `O` or on the edge, and so pay for that themselves."""
        scores = self.transitions.astype(np.float32)
        for side in (scores, scores.T):
            side[EDGE] = np.where(np.maximum(side[OUT], side[EDGE]) > -np.inf, 0, -np.inf)
        return scores

    @cached_property
    def into(self) -> Array:
        """`in_runs` as [next, previous]"""
        return np.ascontiguousarray(self.in_runs.T)

    def moves(self, semiring: Semiring, backwards: bool = False) -> Moves:
        if (semiring, backwards) not in self._moves:
            is_best = semiring.plus is np.maximum
            scores = self.in_runs if is_best else (self.transitions - self.peak) / self.temperature
            scores[EDGE, EDGE] = 0  # from gap to gap, at the end of a lane
            self._moves[semiring, backwards] = Moves(scores.T if backwards else scores, semiring)
        return self._moves[semiring, backwards]
