"""The words that an engine has encoded, in arrays that are searched by the words' hashes."""

import threading

import numpy as np

from nerkit.arrays import Array

_SLOT_BITS = 20


class WordCache:
    """A ring, in which a new word takes the place of the oldest. Two words may also clash for a slot."""

    def __init__(self, capacity: int, example: Array) -> None:
        self._lock = threading.Lock()
        self._next = 0
        self._slots = np.zeros(2**_SLOT_BITS, np.int32)  # for the top bits of a hash, a place in the ring
        self._hashes, self._memory_keys = np.zeros((2, capacity), np.uint64)
        self._rows = np.zeros((capacity, len(example)), example.dtype)

    def get(self, hashes: Array) -> tuple[Array, Array, Array]:
        """A row and a memory key for each word, and the numbers of the words that have none yet."""
        with self._lock:
            places = self._slots.take(_slots_of(hashes))
            missing = np.flatnonzero(self._hashes.take(places) != hashes)
            return self._rows.take(places, axis=0), self._memory_keys.take(places), missing

    def put(self, hashes: Array, rows: Array, memory_keys: Array) -> None:
        """For no more words than the capacity."""
        with self._lock:
            places = np.arange(self._next, self._next + len(hashes)) % len(self._hashes)
            self._next += len(hashes)
            self._hashes[places], self._rows[places], self._memory_keys[places] = hashes, rows, memory_keys
            self._slots[_slots_of(hashes)] = places


def _slots_of(hashes: Array) -> Array:
    return (hashes >> (64 - _SLOT_BITS)).view(np.int64)
