"""A linear-chain CRF over many sentences at once: Viterbi and forward-backward, in NumPy.

`emissions` is [tokens, tags], with the sentences end to end. `transitions` is [previous, next] and has
one more row and column than there are tags, for the sentence's edge: its row holds the start scores and
its column the end scores. A score of -inf forbids a tag or a transition; that is the only kind of mask.
"""

from functools import cached_property

import numpy as np

from nerkit.arrays import Array, starts_of
from nerkit.crf.chain import Chain
from nerkit.crf.grid import Grid
from nerkit.crf.moves import EDGE
from nerkit.crf.semirings import DOUBLE, LOGS, SINGLE
from nerkit.crf.sums import Sums
from nerkit.crf.viterbi import best_path

__all__ = ["EDGE", "Lattice"]


class Lattice:
    """All tag sequences of some sentences, each of one token or more. Sums are as precise as `emissions`."""

    def __init__(self, emissions: Array, transitions: Array | Chain, lengths: Array) -> None:
        self.emissions, self.lengths = emissions, lengths
        self._chain = transitions if isinstance(transitions, Chain) else Chain(transitions)

    def best_path(self) -> Array:
        """Each token's tag on the best path through its sentence."""
        return best_path(self.emissions, self._chain, self.lengths)

    @cached_property
    def log_partition(self) -> Array:
        """For each sentence, the log of the sum of exp(score) over its paths."""
        scales = self._sums.scales.ravel()
        return np.add.reduceat(scales[self._grid.cells], starts_of(self.lengths)) + scales[self._end_gaps]

    @cached_property
    def marginals(self) -> Array:
        """[tokens, tags]: the probability of each tag, which is also the gradient of `log_partition`."""
        step, lane = self._places
        return self._sums.marginals()[step, :EDGE, lane]

    def transition_counts(self, weights: Array) -> Array:
        """How often each transition is expected, as a weighted sum over the sentences."""
        on_grid = np.zeros(self._grid.tokens.shape)
        on_grid.ravel()[self._grid.cells] = weights.repeat(self.lengths)
        on_grid.ravel()[self._end_gaps] = weights
        counts = self._sums.counts(on_grid)
        counts[EDGE, EDGE] = 0
        return counts

    def probabilities(self, path: Array, starts: Array, ends: Array) -> Array:
        """For each span `start:end`, the probability that its tokens have the tags of `path`."""
        sums, (step, lane), last = self._sums, self._places, ends - 1
        moved = np.append(0.0, self._chain.transitions[path[:-1], path[1:]])
        moved[starts_of(self.lengths)] = 0
        scores = (self.emissions[np.arange(len(path)), path] + moved) / self._chain.temperature
        running = (scores - sums.scales[step, lane]).cumsum()
        before = sums.before[step[starts], path[starts], lane[starts]]
        after = sums.after[step[last], path[last], lane[last]]
        with np.errstate(divide="ignore"):
            before, after, overlaps = map(
                sums.semiring.to_log, (before, after, sums.overlaps[step[last], lane[last]])
            )
        return np.exp(np.minimum(running[last] - running[starts] + before + after - overlaps, 0))

    @property
    def _end_gaps(self) -> Array:
        return self._grid.cells[self.lengths.cumsum() - 1] + self._grid.tokens.shape[1]

    @cached_property
    def _grid(self) -> Grid:
        return Grid.whole(self.lengths)

    @cached_property
    def _places(self) -> tuple[Array, Array]:
        """Each token's step and lane."""
        return np.divmod(self._grid.cells, self._grid.tokens.shape[1])

    @cached_property
    def _sums(self) -> Sums:
        semirings = [SINGLE, DOUBLE, LOGS] if self.emissions.dtype == np.float32 else [DOUBLE, LOGS]
        attempts = (
            Sums(self._grid.laid_out(self.emissions, each.dtype), self._chain, each) for each in semirings
        )
        return next(sums for sums in attempts if sums.are_exact)
