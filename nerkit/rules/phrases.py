"""Any number of phrases in a trie: a sorted array per depth, walked for a whole batch at once."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, product, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nerkit.rules.search_text import Indices, Matches, fold
from nerkit.text.shapes import atom_starts, edges_of, shape
from nerkit.text.words import Words

_UNKNOWN = 0  # the number of an atom that is in no phrase
_PHRASES_AT_ONCE = 4096
_LONGEST_ATOM = 1000  # normalising a run of marks takes time as the square of its length
# Where spaCy and treebanks cut a word in two: `5 mg`, `ca n't`, `do nt`, `can not`, `gon na`, `got ta`.
_SPLIT_OFF = re.compile(
    r" (?:(?<=\d )(?=[^\W\d])|(?=n['’]?t\b)|(?<=\bcan )(?=not\b)"
    r"|(?<=\b[gw][oa]n )(?=na\b)|(?<=\bgot )(?=ta\b))",
    re.IGNORECASE,
)
_MOST_SPLITS = 4


class _Level(NamedTuple):
    """The nodes at one depth. A node's key joins its parent's index and its atom's number."""

    keys: Indices
    rules: NDArray[np.int32]  # the rule whose phrase ends at each node, or -1


class Phrases(NamedTuple):
    """Phrases as sequences of atoms (see `atom_starts`), so that spacing and tokenisation do not matter."""

    numbers: dict[str, int]  # of the atoms
    levels: list[_Level]
    ignore_case: bool

    def find(self, text: str) -> Iterator[Matches]:
        """Every occurrence of every phrase in a `SearchText`."""
        places, ends = _atoms(text)
        words, own = Words.among(text, places, ends)
        numbers = map(self.numbers.get, _normal(words.strings(), self.ignore_case), repeat(_UNKNOWN))
        atoms = np.append(np.fromiter(numbers, np.int64, len(words))[own], _UNKNOWN)
        firsts = atoms.nonzero()[0]
        nodes = np.zeros_like(firsts)
        for depth, level in enumerate(self.levels):
            keys = _keys(nodes, atoms[firsts + depth])
            nodes = level.keys.searchsorted(keys)
            found = level.keys.take(nodes, mode="clip") == keys
            firsts, nodes = firsts[found], nodes[found]
            if not len(firsts):
                break
            rules = level.rules[nodes].astype(np.int64)
            whole = firsts[rules >= 0]
            yield Matches(places[whole], ends[whole + depth], rules[rules >= 0])


class PhraseCollector:
    """Takes phrases as they are read, and keeps only their atoms' numbers."""

    def __init__(self, ignore_case: bool) -> None:
        self.ignore_case = ignore_case
        self.numbers: defaultdict[str, int] = defaultdict(count(_UNKNOWN + 1).__next__)
        self.atoms = array("i")
        self.stops = array("i")  # where each phrase's atoms end
        self.rules = array("i")
        self.waiting: list[str] = []

    def add(self, phrase: str, rule: int) -> None:
        for spelling in _spellings(phrase) if _SPLIT_OFF.search(phrase) else [phrase]:
            self.rules.append(rule)
            self.waiting.append(spelling)
        if len(self.waiting) >= _PHRASES_AT_ONCE:
            self._number_waiting()

    def finish(self) -> Phrases:
        self._number_waiting()
        self.numbers.default_factory = None
        atoms, levels = np.asarray(self.atoms), []
        # Last to first, so that of two equal phrases the first is written last.
        rules, stops = np.asarray(self.rules)[::-1], np.asarray(self.stops)[::-1]
        at, nodes = np.append(stops[1:], 0), np.zeros(len(stops), np.int64)
        while len(at):
            keys, nodes = np.unique(_keys(nodes, atoms[at]), return_inverse=True)
            level, going = _Level(keys, np.full(len(keys), -1, np.int32)), at + 1 < stops
            level.rules[nodes[~going]] = rules[~going]
            levels.append(level)
            at, stops, nodes, rules = at[going] + 1, stops[going], nodes[going], rules[going]
        return Phrases(self.numbers, levels, self.ignore_case)

    def _number_waiting(self) -> None:
        text = fold("\n".join(["", *self.waiting, ""]))
        starts, ends = _atoms(text)
        words, own = Words.among(text, starts, ends)
        numbers = map(self.numbers.__getitem__, _normal(words.strings(), self.ignore_case))
        phrase_ends = np.cumsum([len(phrase) + 1 for phrase in self.waiting])
        self.stops.extend((starts.searchsorted(phrase_ends) + len(self.atoms)).tolist())
        self.atoms.frombytes(np.fromiter(numbers, np.intc, len(words))[own].tobytes())
        self.waiting.clear()


def _spellings(phrase: str) -> Iterator[str]:
    """A phrase with and without each space that only a tokeniser may have put there."""
    first, *others = _SPLIT_OFF.split(phrase, _MOST_SPLITS)
    return map("".join, product([first], *([f" {part}", part] for part in others)))


def _atoms(text: str) -> tuple[Indices, Indices]:
    return edges_of(*atom_starts(shape(text)))


def _normal(pieces: list[str], ignore_case: bool) -> Iterator[str]:
    normal = (
        unicodedata.normalize("NFKC", piece) if len(piece) <= _LONGEST_ATOM else piece for piece in pieces
    )
    return map(str.casefold, normal) if ignore_case else normal


def _keys(parents: Indices, atoms: Indices) -> Indices:
    return parents << 32 | atoms
