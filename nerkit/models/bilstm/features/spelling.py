"""What a word's letters say about it: its characters for the CNN, its shape and its suffix."""

import numpy as np

from nerkit.arrays import Array
from nerkit.models.bilstm.features.keys import Spellings, hashed

ALPHABET = 1024  # ASCII has rows of its own; other characters share the rest
_CHARACTERS = 14  # of a longer word, the CNN reads the first and the last seven


def characters(words: Spellings) -> Array:
    """[words, 16]: rows of the alphabet between zeros. The fixed width keeps a word apart from its batch."""
    place = np.arange(_CHARACTERS)
    skipped = np.maximum(words.lengths - _CHARACTERS, 0)[:, None] * (place >= _CHARACTERS // 2)
    codes = np.take_along_axis(words.codes, place + skipped, axis=1)
    rows = np.zeros((len(codes), _CHARACTERS + 2), np.int64)
    rows[:, 1:-1] = np.where(codes < 128, codes, 128 + codes % (ALPHABET - 128))
    return rows


def shape_keys(words: Spellings) -> Array:
    """The kinds of character in a word and at its start, and roughly its length."""
    is_letter = (words.lower > 127) | ((words.lower >= ord("a")) & (words.lower <= ord("z")))
    upper, digit = words.codes != words.lower, words.is_digit
    kinds = (words.codes > 0).view(np.uint8) << (upper.view(np.uint8) + is_letter + 3 * digit.view(np.uint8))
    summary = [kinds[:, 0], np.bitwise_or.reduce(kinds, axis=1), np.minimum(words.lengths, 5)]
    is_east_asian = words.codes[:, 0] >= 0x3000
    return hashed(np.array([*summary, is_east_asian], np.uint32).T)


def suffix_keys(words: Spellings) -> Array:
    last_three = np.maximum(words.lengths[:, None] - 3, 0) + np.arange(3)
    return hashed(np.take_along_axis(words.folded, last_three, axis=1))
