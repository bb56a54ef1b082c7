import numpy as np
import pytest

from nerkit.crf.grid import WINDOW_CORE, WINDOW_MARGIN, Grid


@pytest.mark.parametrize("seed", range(10))
def test_each_token_has_a_cell_with_its_own_neighbours_and_no_others(seed):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(1, rng.choice([5, 60, 700]), rng.integers(1, 30))
    grid = Grid.windowed(lengths, max_lanes=8, multiple=rng.choice([1, 4]))
    assert len(grid.tokens) <= lengths.sum() + 2 * WINDOW_MARGIN * lengths.sum() // WINDOW_CORE + 40
    assert (grid.tokens[[0, -1]] == -1).all()
    steps, lanes = np.divmod(grid.cells, grid.tokens.shape[1])
    for first, stop in zip(lengths.cumsum() - lengths, lengths.cumsum(), strict=True):
        for token in range(first, stop):
            before, after = min(token - first, WINDOW_MARGIN), min(stop - 1 - token, WINDOW_MARGIN)
            around = grid.tokens[steps[token] - before : steps[token] + after + 1, lanes[token]]
            assert around.tolist() == list(range(token - before, token + after + 1))
        assert grid.tokens[steps[first] - 1, lanes[first]] == -1
        assert grid.tokens[steps[stop - 1] + 1, lanes[stop - 1]] == -1
