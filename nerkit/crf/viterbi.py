"""The best path: Viterbi over the runs of tokens that are in doubt, side by side."""

import numpy as np

from nerkit.arrays import Array, starts_of
from nerkit.crf.chain import Chain
from nerkit.crf.grid import Grid
from nerkit.crf.moves import EDGE
from nerkit.crf.pruning import in_doubt
from nerkit.crf.semirings import BEST
from nerkit.crf.tagset import OUT


def best_path(emissions: Array, chain: Chain, lengths: Array) -> Array:
    path = np.full(len(emissions), OUT)
    tokens = np.flatnonzero(in_doubt(emissions, chain.by_moves, lengths))
    if not len(tokens):
        return path
    neighbours = np.full(len(emissions) + 1, OUT)  # what a run meets if it starts at a token, or stops there
    neighbours[starts_of(lengths)] = neighbours[-1] = EDGE
    is_first = neighbours[tokens] == EDGE
    is_first[0] = True
    is_first[1:] |= tokens[1:] > tokens[:-1] + 1
    firsts = np.flatnonzero(is_first)
    lasts = np.append(firsts[1:], len(tokens)) - 1
    scores = emissions.take(tokens, axis=0)
    scores[firsts] += chain.transitions[neighbours[tokens[firsts]], :EDGE]
    scores[lasts] += chain.transitions.T[neighbours[tokens[lasts] + 1], :EDGE]
    path[tokens] = _through_runs(scores, chain, Grid.whole(lasts + 1 - firsts))
    return path


def _through_runs(emissions: Array, chain: Chain, grid: Grid) -> Array:
    scores, moves = grid.laid_out(emissions, BEST.dtype), chain.moves(BEST)
    for previous, current in zip(scores[:-2], scores[1:-1, :EDGE], strict=True):
        current += moves(previous)[:EDGE]
    # Walking back repeats the sums for the chosen tags alone, which is cheaper than keeping pointers.
    path = np.full(grid.tokens.shape, EDGE)
    for step in range(len(path) - 2, 0, -1):
        rivals = chain.into.take(path[step + 1], axis=0)
        rivals += scores[step].T
        rivals.argmax(axis=1, out=path[step])
    return path.ravel()[grid.cells]
