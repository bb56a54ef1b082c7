"""One step along a lattice, for many sentences at once, in less time than the square of the tags.

In BIOES an `I` or an `E` can follow only two tags, so it costs two products. What is left is one block, from
the tags that close a span to those that open one: a quarter of all pairs. Sums cross it as a matrix product.
Viterbi first rules out each previous tag that cannot win whatever comes next, which is nearly all of them.
"""

from functools import cached_property

import numpy as np

from nerkit.arrays import Array
from nerkit.crf.semirings import BEST, Semiring

EDGE = -1

# Up to so many tags, trying every pair takes less time than leaving some out.
_FEW_FOR_BEST, _FEW_FOR_SUMS = 40, 100


class Moves:
    """`scores` is [previous, next], with -inf where a move is illegal."""

    def __init__(self, scores: Array, semiring: Semiring) -> None:
        self._semiring, legal = semiring, scores > -np.inf
        self._weights = weights = semiring.of_log(scores.astype(semiring.dtype))
        self._are_few = len(scores) <= (_FEW_FOR_BEST if semiring is BEST else _FEW_FOR_SUMS)
        continues = (legal.sum(axis=0) <= 2) & (not self._are_few)
        self._continuing, self._opening = np.flatnonzero(continues), np.flatnonzero(~continues)
        self._closing = np.flatnonzero(legal[:, self._opening].any(axis=1) | self._are_few)
        self._block = weights.take(self._closing, axis=0).take(self._opening, axis=1)
        into = legal.T[self._continuing]
        first = into.argmax(axis=1)
        into[np.arange(len(into)), first] = False
        # Where there is no second source, an illegal one stands in.
        self._sources = np.stack([first, np.where(into.any(axis=1), into.argmax(axis=1), first - 1)])
        self._steps = weights[self._sources, self._continuing, None]

    def __call__(self, held: Array) -> Array:
        """From what each tag holds, [tags, lanes], to what arrives at each tag of the next token."""
        if self._are_few:
            return self._across(held)
        arriving = np.empty_like(held)
        arriving[self._opening] = self._across(held.take(self._closing, axis=0))
        rivals = self._semiring.times(held.take(self._sources, axis=0), self._steps)
        arriving[self._continuing] = self._semiring.plus(*rivals)
        return arriving

    def counts(self, left: Array, right: Array, weights: Array) -> Array:
        """[previous, next]: each move times the [steps, tags, lanes] on its two sides, as a weighted sum."""
        if self._semiring.plus is not np.add:
            paths = left[:, :, None] + self._weights[..., None] + right[:, None]
            return np.einsum("spnl,sl->pn", np.exp(np.minimum(paths, 0)), weights)
        counts, right = np.zeros_like(self._weights), right * weights[:, None].astype(right.dtype)
        sides = left.swapaxes(0, 1)[self._closing], right.swapaxes(0, 1)[self._opening]
        closing, opening = (side.reshape(len(side), -1) for side in sides)
        counts[np.ix_(self._closing, self._opening)] = closing @ opening.T
        continuing = right.take(self._continuing, axis=1)
        for sources in self._sources:
            before = left.take(sources, axis=1)
            counts[sources, self._continuing] = np.einsum("stl,stl->t", before, continuing)
        return counts * self._weights

    def _across(self, held: Array) -> Array:
        plus, times, *_ = self._semiring
        if plus is np.add:
            return self._block.T @ held
        if self._semiring is BEST and not self._are_few:
            return self._best_across(held)
        return plus.reduce(times(held[:, None], self._block[..., None]))

    @cached_property
    def _bounds(self) -> tuple[Array, Array]:
        """The least and the most by which each closing tag's moves can beat those of the first, `O`."""
        gains = self._block - np.nan_to_num(self._block[0], neginf=0)
        return gains.min(axis=1, keepdims=True), gains.max(axis=1, keepdims=True)

    def _best_across(self, held: Array) -> Array:
        least, most = self._bounds
        may_win = ~(held + most < (held + least).max(axis=0))
        lanes, tags = np.divmod(np.flatnonzero(may_win.T), len(held))
        offers = self._block.take(tags, axis=0)
        offers += held[tags, lanes, None]
        edges = lanes.searchsorted(np.arange(held.shape[1] + 1))
        best = offers.take(edges[:-1], axis=0)
        for lane in np.flatnonzero(
            edges[1:] - edges[:-1] > 1
        ).tolist():  # few, and `reduceat` is slow on rows
            np.maximum.reduce(offers[edges[lane] : edges[lane + 1]], out=best[lane])
        return best.T
