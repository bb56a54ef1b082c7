"""The sentences of a batch as one string that rules can search, and the way back to their tokens."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nerkit.documents import Document, Sentence
from nerkit.text.shapes import STOP, UNSPACED, shape
from nerkit.text.tokenizer import Tokenizer

Indices = NDArray[np.int64]

FOLDED = {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~") + 1)}
FOLDED |= dict(zip("￠￡￥￦’‐‑", "¢£¥₩'--", strict=True))
_FOLDABLE = re.compile(f"[{''.join(FOLDED)}]")
_LAST_DOT = re.compile(r"\.(?<=[A-Za-z]\.)")
_NEEDLESS_SPACE = re.compile(f" (?:(?<=[{UNSPACED}{STOP}] )|(?=[{UNSPACED}{STOP}]))")
# The finest words that any tokeniser makes. A character model's tokens are finer, and no match may cut these.
_WORDS = Tokenizer(keep_handles=False)


class Matches(NamedTuple):
    """Stretches of a `SearchText`, and the number of the rule that matched each."""

    starts: Indices
    ends: Indices
    rules: Indices

    @classmethod
    def of(cls, rows: Iterable[tuple[int, int, int]]) -> "Matches":
        return cls(*np.array(list(rows), np.int64).reshape(-1, 3).T)


def fold(text: str) -> str:
    """Full-width forms, apostrophes and hyphens as their plain equals. The length stays the same."""
    return _FOLDABLE.sub(lambda match: FOLDED[match[0]], text)


class SearchText:
    """A line for each sentence, with single spaces. Tokens are numbered through the whole batch."""

    def __init__(self, documents: Sequence[Document]) -> None:
        sentences = [sentence for document in documents for sentence in document.sentences]
        lines = [_line(sentence, document.text) for document in documents for sentence in document.sentences]
        self.written = "\n".join(["", *lines, ""])
        self.text = fold(self.written)
        self.first_tokens = np.cumsum([0, *(len(sentence.tokens) for sentence in sentences)])
        self._tokens = list(chain.from_iterable(sentence.tokens for sentence in sentences))

    def lines(self) -> Iterator[tuple[int, str, str]]:
        """Where each line starts, and the line as folded and as written."""
        start = 0
        for line in self.text.split("\n"):
            if line:
                yield start, line, self.written[start : start + len(line)]
            start += len(line) + 1

    def token_edges(self) -> tuple[Indices, Indices]:
        """For each place in the text, the token that starts there and the one after that which ends there.

        Both are -1 where there is none, and inside a word or a number.
        """
        is_word_start, visible = _WORDS.word_starts(shape(self.written))
        places = visible.nonzero()[0]
        sizes = np.fromiter(map(len, self._tokens), np.int64, len(self._tokens))
        if sizes.sum() != len(places):  # column files may have tokens that are, or hold, white space
            sizes = np.array([len("".join(token.split())) for token in self._tokens])
        shown, stops = sizes.nonzero()[0], sizes.cumsum()
        starting, ending = np.full((2, len(self.text)), -1)
        starting[places[(stops - sizes)[shown]]] = shown
        ending[places[stops[shown] - 1] + 1] = shown + 1
        inside_word = visible & ~is_word_start
        starting[inside_word] = ending[inside_word] = -1
        for dot in _LAST_DOT.finditer(self.text):  # so that `Acme Inc` finds "Acme Inc."
            if starting[dot.start()] < 0:
                ending[dot.start()] = ending[dot.end()]
        return starting, ending


def _line(sentence: Sentence, text: str | None) -> str:
    tokens, offsets = sentence.tokens, sentence.offsets
    unspaced = "".join(tokens)
    if text is not None and offsets:
        words = text[offsets[0] : offsets[-1] + len(tokens[-1])].split()
        if "".join(words) == unspaced:
            return " ".join(words)
    if len(unspaced) == len(tokens):
        return " ".join(unspaced.split())
    line = " ".join(" ".join(tokens).split())
    if line.isascii():
        return line
    dropped = {match.start() for match in _NEEDLESS_SPACE.finditer(shape(line))}
    return "".join(character for place, character in enumerate(line) if place not in dropped)
