"""Any number of phrases in a trie: a sorted array per depth, walked for a whole batch at once."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, repeat
from typing import NamedTuple

import numpy as np

from nerkit.rules.passage import Indices, Matches, fold
from nerkit.text.shapes import atom_starts, cut, shape

_UNKNOWN = 0  # the number of an atom that is in no phrase


class _Level(NamedTuple):
    """The nodes at one depth. A node's key joins its parent's index and its atom's number."""

    keys: Indices
    rules: Indices  # the rule whose phrase ends at each node, or -1


class Phrases:
    """Phrases as sequences of atoms (see `atom_starts`), so that spacing and tokenisation do not matter."""

    def __init__(self, phrases: Sequence[str], rules: Sequence[int], ignore_case: bool) -> None:
        self.ignore_case = ignore_case
        self.numbers, atoms, sizes = self._numbered(phrases)
        self.levels: list[_Level] = []
        # Last to first, so that of two equal phrases the first is written last.
        rule, stops = np.array(rules)[::-1], sizes.cumsum()[::-1]
        at, nodes = stops - sizes[::-1], np.zeros(len(sizes), np.int64)
        while len(at):
            keys, nodes = np.unique(self._keys(nodes, atoms[at]), return_inverse=True)
            level, going = _Level(keys, np.full(len(keys), -1)), at + 1 < stops
            level.rules[nodes[~going]] = rule[~going]
            self.levels.append(level)
            at, stops, nodes, rule = at[going] + 1, stops[going], nodes[going], rule[going]

    def find(self, text: str) -> Iterator[Matches]:
        """Every occurrence of every phrase in a passage's text."""
        pieces, places = _atoms(text)
        ends = places + np.fromiter(map(len, pieces), np.int64, len(pieces))
        atoms = np.array([*map(self.numbers.get, self._normal(pieces), repeat(_UNKNOWN)), _UNKNOWN])
        firsts = atoms.nonzero()[0]
        nodes = np.zeros_like(firsts)
        for depth, level in enumerate(self.levels):
            keys = self._keys(nodes, atoms[firsts + depth])
            nodes = level.keys.searchsorted(keys)
            found = level.keys.take(nodes, mode="clip") == keys
            firsts, nodes = firsts[found], nodes[found]
            if not len(firsts):
                break
            rules = level.rules[nodes]
            whole = firsts[rules >= 0]
            yield Matches(places[whole], ends[whole + depth], rules[rules >= 0])

    def _numbered(self, phrases: Sequence[str]) -> tuple[dict[str, int], Indices, Indices]:
        """A number for each atom; all the phrases' atoms in a row, as numbers; how many each phrase has."""
        numbers: dict[str, int] = defaultdict(count(_UNKNOWN + 1).__next__)
        atoms, sizes = [], []
        for start in range(0, len(phrases), 4096):
            some = phrases[start : start + 4096]
            pieces, places = _atoms(fold("\n".join(["", *some])))
            atoms.append(np.fromiter(map(numbers.__getitem__, self._normal(pieces)), np.int64, len(pieces)))
            stops = np.cumsum([len(phrase) + 1 for phrase in some])
            sizes.append(np.diff(places.searchsorted(stops), prepend=0))
        return dict(numbers), np.concatenate(atoms), np.concatenate(sizes)

    def _normal(self, pieces: list[str]) -> Iterator[str]:
        normal = map(partial(unicodedata.normalize, "NFKC"), pieces)
        return map(str.casefold, normal) if self.ignore_case else normal

    def _keys(self, parents: Indices, atoms: Indices) -> Indices:
        return parents * (len(self.numbers) + 1) + atoms


def _atoms(text: str) -> tuple[list[str], Indices]:
    is_start, inked = atom_starts(shape(text))
    return cut(text, is_start, inked), is_start.nonzero()[0]
