"""A text of any length, tagged a part at a time so that only its own characters are ever all in memory.

A part ends with a sentence. Where one sentence fills half a part, the next part takes up its last tokens
again, and the two results are joined where neither has an entity. So no part waits for another's result.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from nerkit.arrays import Array, ranges
from nerkit.crf.found import Found
from nerkit.text.tokenizer import Tokenizer
from nerkit.text.tokens import Tokens

PART_CHARACTERS = 60_000
_OVERLAP = 128  # tokens

Part = tuple[Tokens, Found]


def parts_of(text: str, tokenizer: Tokenizer) -> Iterator[Tokens]:
    """The parts that hold a token. Their offsets count from the start of the whole text."""
    start, size = 0, PART_CHARACTERS
    while start < len(text):
        tokens, used = tokenizer.tokens([text[start : start + size]]), size
        offsets, count = _offsets(tokens), len(tokens.starts)
        if count and start + size < len(text):
            last_sentence = tokens.edges[-2]
            if offsets[last_sentence] >= size // 2:
                tokens, used = tokens.between(0, last_sentence), offsets[last_sentence]
            elif count - last_sentence > 3 * _OVERLAP and offsets[-_OVERLAP] >= size // 4:
                tokens, used = tokens.between(0, count - 1), offsets[-_OVERLAP]  # the last may be cut short
            else:
                size *= 2
                continue
        if len(tokens.starts):
            yield replace(tokens, texts=[text], origins=tokens.origins - start)
        start, size = start + int(used), PART_CHARACTERS


def joined_up(parts: Iterable[Part]) -> Iterator[Part]:
    """The tagged parts, with each token in just one."""
    left = None
    for right in parts:
        if left:
            left, right = _without_overlap(left, right)
            yield left
        left = right
    if left:
        yield left


def _without_overlap(left: Part, right: Part) -> tuple[Part, Part]:
    before, after = _offsets(left[0]), _offsets(right[0])
    if before[-1] < after[0]:
        return left, right
    _, stops, starts = np.intersect1d(before, after, assume_unique=True, return_indices=True)
    from_middle = np.abs(np.arange(len(stops)) - len(stops) // 2)
    best = np.lexsort([from_middle, _cuts_span(left, stops) | _cuts_span(right, starts)])[0]
    return _between(left, 0, stops[best]), _between(right, starts[best], len(after))


def _offsets(tokens: Tokens) -> Array:
    return tokens.starts - tokens.origins[0]


def _cuts_span(part: Part, tokens: Array) -> Array:
    _, found = part
    return np.isin(tokens, ranges(found.starts + 1, found.ends - found.starts - 1))


def _between(part: Part, start: int, stop: int) -> Part:
    tokens, found = part
    return tokens.between(start, stop), found.between(start, stop)
