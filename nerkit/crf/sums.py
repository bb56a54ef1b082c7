"""The forward and the backward pass over the lanes of a grid, with each step scaled to a sum of 1."""

from collections.abc import Iterator

import numpy as np

from nerkit.arrays import Array
from nerkit.crf.chain import Chain
from nerkit.crf.moves import Moves
from nerkit.crf.semirings import Semiring

_MARGIN = 1e10  # by which the paths through a cell must outweigh the floor, for that to make no difference


class Sums:
    """`before * after / overlaps` is each tag's probability. All are in the numbers of the semiring."""

    def __init__(self, emissions: Array, chain: Chain, semiring: Semiring) -> None:
        """`emissions` is [steps, tags + 1, lanes], and is used up."""
        self.semiring, self._chain = semiring, chain
        peaks = emissions.max(axis=1, keepdims=True)
        emissions -= peaks
        if chain.temperature != 1:
            emissions *= 1 / chain.temperature
        self._emitted = emitted = semiring.of_log(emissions, out=emissions)
        self.before, self.after = np.empty_like(emitted), np.empty_like(emitted)  # `before` has the emission
        self._sizes = np.empty_like(emitted[:, 0])
        for step, (_, held, size) in enumerate(self._pass(chain.moves(semiring), emitted)):
            self.before[step], self._sizes[step] = held, size
        for step, (arriving, _, _) in enumerate(self._pass(chain.moves(semiring, True), emitted[::-1])):
            self.after[-1 - step] = arriving
        if semiring.plus is np.add:
            self.overlaps = np.einsum("stl,stl->sl", self.before, self.after)
        else:
            self.overlaps = semiring.plus.reduce(self.before + self.after, axis=1)
        # [steps, lanes]: the log of all that each cell was scaled down by
        self.scales = (peaks[:, 0].astype(float) + chain.peak) / chain.temperature
        self.scales += semiring.to_log(self._sizes)

    @property
    def are_exact(self) -> bool:
        """The floor adds at most itself to each tag of a cell, and the cell's paths weigh size * overlap."""
        floor = self.semiring.floor
        return not (floor and (self._sizes * self.overlaps < _MARGIN * floor).any())

    def marginals(self) -> Array:
        """[steps, tags + 1, lanes]"""
        shares = self.semiring.times(self.before, self.after)
        self.semiring.over(shares, self.overlaps[:, None], out=shares)
        return shares if self.semiring.plus is np.add else np.exp(shares)

    def counts(self, weights: Array) -> Array:
        """The expected moves, where `weights`, [steps, lanes], is for the move into each cell."""
        _, times, over, *_ = self.semiring
        right = times(self._emitted[1:], self.after[1:])
        over(right, times(self._sizes, self.overlaps)[1:, None], out=right)
        return self._chain.moves(self.semiring).counts(self.before[:-1], right, weights[1:])

    def _pass(self, moves: Moves, emitted: Array) -> Iterator[tuple[Array, Array, Array]]:
        """For each step: what arrives at its tags, what they then hold, and what that was divided by."""
        plus, times, over, *_, floor = self.semiring
        arriving = emitted[0]  # a gap
        for own in emitted:
            held = times(arriving, own)
            held += floor
            size = plus.reduce(held)
            yield arriving, over(held, size, out=held), size
            arriving = moves(held)
