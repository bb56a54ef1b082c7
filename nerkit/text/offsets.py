"""A text, and offsets into it, for documents that have only tokens."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise

from nerkit.documents import Document
from nerkit.text.ranges import CJK


@cache
def _unspaced() -> re.Pattern[str]:
    """Its ranges take a while to compile, and raw text has no need of it."""
    return re.compile(f"[{CJK}]")


def with_text(document: Document) -> Document:
    """The document itself if it has a text. Otherwise its tokens are joined, a sentence to a line."""
    if document.text is not None:
        return document
    lines, sentences, origin = [], [], 0
    for sentence in document.sentences:
        pieces = spaced(sentence.tokens)
        offsets = list(accumulate(map(len, pieces[:-1]), initial=origin))
        lines.append("".join(pieces))
        sentences.append(replace(sentence, offsets=offsets))
        origin += len(lines[-1]) + 1
    return replace(document, sentences=sentences, text="\n".join(lines))


def joined(tokens: Sequence[str]) -> str:
    """Tokens as a text, with spaces where their script has them."""
    return "".join(spaced(list(tokens)))


def spaced(tokens: list[str]) -> list[str]:
    """Each token with the space that follows it, if one does."""
    characters, unspaced = "".join(tokens), _unspaced()
    if not unspaced.search(characters):
        return [token + " " for token in tokens[:-1]] + tokens[-1:]
    if len(characters) == len(tokens):
        return tokens
    pieces = [
        left if unspaced.match(left[-1]) or unspaced.match(right) else left + " "
        for left, right in pairwise(tokens)
    ]
    return pieces + tokens[-1:]
