"""The kinds of arithmetic that a pass over a lattice can be made in."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nerkit.arrays import Array


class Semiring(NamedTuple):
    plus: np.ufunc  # joins rival paths
    times: np.ufunc  # extends a path
    over: np.ufunc
    of_log: Callable[..., Array]
    to_log: Callable[..., Array]
    dtype: type
    floor: float = 0.0  # is added at each step, so that what underflows is over-estimated and never lost


def _plain(dtype: type, floor: float) -> Semiring:
    return Semiring(np.add, np.multiply, np.divide, np.exp, np.log, dtype, floor)


BEST = Semiring(np.maximum, np.add, np.subtract, np.positive, np.positive, np.float32)
# For sums, from the fastest to the widest in range. Only absurd scores need the last.
SINGLE, DOUBLE = _plain(np.float32, 1e-32), _plain(np.float64, 1e-300)
LOGS = Semiring(np.logaddexp, np.add, np.subtract, np.positive, np.positive, np.float64)
