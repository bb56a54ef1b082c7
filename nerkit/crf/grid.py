"""Sentences packed into a rectangle, so that a recurrence runs on many at once with hardly any padding.

Each lane of the grid holds several sentences, with a gap before and after each:

    steps ->
    lane 0   . Dana lives in Oslo . Hi .
    lane 1   . It rains . So what ? .  .

Whatever runs along a lane starts afresh at a gap, so a sentence's result never depends on its neighbours.
"""

import heapq
from dataclasses import dataclass

import numpy as np

from nerkit.arrays import Array, owners, ranges, starts_of

# The LSTM reads a longer sentence as windows: cores of this many tokens, with context on both sides.
WINDOW_CORE = 128
WINDOW_MARGIN = 32
_CELLS_AT_ONCE = 50_000  # which stay in the processor's cache


@dataclass(frozen=True)
class Grid:
    tokens: Array  # [steps, lanes]: the token in each cell, or -1 at a gap
    cells: Array  # [tokens]: the cell that gives each token's result, as step * lanes + lane

    @classmethod
    def whole(cls, lengths: Array) -> "Grid":
        """Pack sentences as they are, into as many lanes as can be filled."""
        return cls(*_pack(starts_of(lengths), lengths, len(lengths)))

    @classmethod
    def windowed(cls, lengths: Array, max_lanes: int, multiple: int = 1) -> "Grid":
        """Pack sentences, the long ones as overlapping windows. Both sides are rounded to a `multiple`."""
        is_long = lengths > WINDOW_CORE + 2 * WINDOW_MARGIN
        if not is_long.any():
            return cls(*_pack(starts_of(lengths), lengths, max_lanes, multiple))
        counts = np.where(is_long, -(-lengths // WINDOW_CORE), 1)
        sentence = owners(counts)
        length = lengths[sentence]
        core = ranges(np.zeros_like(counts), counts) * WINDOW_CORE
        core_end = np.where(is_long[sentence], np.minimum(core + WINDOW_CORE, length), length)
        start = np.maximum(core - WINDOW_MARGIN, 0)
        sizes = np.minimum(core_end + WINDOW_MARGIN, length) - start
        tokens, cells = _pack(starts_of(lengths)[sentence] + start, sizes, max_lanes, multiple)
        return cls(tokens, cells[ranges(starts_of(sizes) + core - start, core_end - core)])

    def laid_out(self, emissions: Array, dtype: type) -> Array:
        """[steps, tags + 1, lanes]. The last tag is the sentence's edge, and is all that a gap allows."""
        (steps, lanes), tags = self.tokens.shape, emissions.shape[1]
        scores: Array = np.empty((steps, tags + 1, lanes), dtype)
        block, is_gap = _CELLS_AT_ONCE // (tags * lanes) + 1, self.tokens < 0
        for step in range(0, steps, block):
            rows = emissions.take(self.tokens[step : step + block], axis=0)
            rows[is_gap[step : step + block]] = -np.inf
            scores[step : step + block, :-1] = rows.swapaxes(1, 2)
        scores[:, -1] = np.where(is_gap, 0, -np.inf)
        return scores


def _pack(starts: Array, lengths: Array, max_lanes: int, multiple: int = 1) -> tuple[Array, Array]:
    """Give each run of tokens, longest first, to the lane that is shortest so far."""
    if len(lengths) == multiple == 1:  # a lone sentence is common, and its caller is waiting
        positions = np.arange(lengths[0])
        return np.concatenate([[-1], starts + positions, [-1]])[:, None], positions + 1
    sizes = lengths + 1
    lanes = min(int(sizes.sum() // sizes.max()), max_lanes)
    lanes = lanes // multiple * multiple or lanes
    order = np.argsort(-sizes, kind="stable")
    free = list(range(lanes, 2 * lanes))  # a heap of each lane's next cell; step 0 is a gap
    first_cells = np.empty_like(order)
    first_cells[order] = [heapq.heapreplace(free, free[0] + size) for size in (sizes[order] * lanes).tolist()]
    positions = ranges(np.zeros_like(lengths), lengths)
    cells = first_cells.repeat(lengths) + positions * lanes
    steps = max(free) // lanes
    tokens = np.full((steps + -steps % multiple, lanes), -1)
    tokens.ravel()[cells] = starts.repeat(lengths) + positions
    return tokens, cells
