"""The sentences of a batch as one string that rules can search, and the way back to their tokens."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from nerkit.documents import Document, Sentence, sentences_of
from nerkit.text.escapes import blanked
from nerkit.text.shapes import STOP, UNSPACED, Flags, shape
from nerkit.text.tokenizer import Tokenizer
from nerkit.text.tokens import Tokens
from nerkit.text.words import codes_of, gathered

Indices = NDArray[np.int64]

FOLDED = {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~") + 1)}
FOLDED |= dict(zip("￠￡￥￦’‐‑", "¢£¥₩'--", strict=True))
_FOLDABLE = re.compile(f"[{''.join(FOLDED)}]")
_WHITE_SPACE = re.compile(r"\s")
_LAST_DOT = re.compile(r"\.(?<=[A-Za-z]\.)")
_NEEDLESS_SPACE = re.compile(f" (?:(?<=[{UNSPACED}{STOP}] )|(?=[{UNSPACED}{STOP}]))")
_IN_WORD_OR_NUMBER = re.compile(
    "[¨°÷]|(?<=÷)|(?<=[A-Za-zÀàª¨])'?[A-Za-zÀàª]|(?<=[A-Za-zÀàª¨]')[A-Za-zÀàª]"
    "|(?<=[0-9])[.,]?[0-9]|(?<=[0-9][.,])[0-9]"
)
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

    @classmethod
    def joined(cls, many: Iterable["Matches"]) -> "Matches":
        return cls(*np.concatenate([cls.of([]), *many], axis=1))


def fold(text: str) -> str:
    """Full-width forms, apostrophes and hyphens as their plain equals. The length stays the same."""
    return _FOLDABLE.sub(lambda match: FOLDED[match[0]], text)


class SearchText:
    """A line for each sentence, with single spaces. Tokens are numbered through the whole batch."""

    def __init__(self, documents: Sequence[Document]) -> None:
        """`documents` may be `Tokens`."""
        lay_out = _of_tokens if isinstance(documents, Tokens) else _of_documents
        self.written, self.first_tokens, self._sizes = lay_out(cast(Any, documents))
        self.text = fold(self.written)

    def lines(self) -> Iterator[tuple[int, str, str]]:
        """Where each line starts, and the line as folded and as written."""
        start = 0
        for line in self.text.split("\n"):
            if line:
                yield start, line, self.written[start : start + len(line)]
            start += len(line) + 1

    def tokens_of(self, matches: Matches) -> tuple[Indices, Indices]:
        """Each match's first token and the one after its last; -1 unless it lies on their edges."""
        starting, ending = self._token_edges
        return starting[matches.starts], ending[matches.ends]

    def whole_words(self, matches: Matches) -> Matches:
        """The matches less their outer spaces, but for those that cut a word or a number."""
        places = self._visible.nonzero()[0]
        firsts, stops = places.searchsorted(matches.starts), places.searchsorted(matches.ends)
        kept = firsts < stops
        trimmed = Matches(places[firsts[kept]], places[stops[kept] - 1] + 1, matches.rules[kept])
        is_whole = np.ones(len(trimmed.rules), bool)
        for edges, tokens in zip(trimmed[:2], self.tokens_of(trimmed), strict=True):
            is_whole[tokens < 0] &= np.array(
                [not _IN_WORD_OR_NUMBER.match(self._shapes, edge) for edge in edges[tokens < 0].tolist()],
                bool,
            )
        return Matches(*np.array(trimmed)[:, is_whole])

    def tokens_around(self, matches: Matches) -> tuple[Indices, Indices]:
        """Like `tokens_of`, for `whole_words` that may start or end inside a token."""
        shown, starts, _ = self._token_places
        firsts, stops = starts.searchsorted(matches.starts, "right"), starts.searchsorted(matches.ends)
        return shown[firsts - 1], shown[stops - 1] + 1

    def cuts(self, matches: Matches) -> tuple[Indices, Indices]:
        """The tokens that `whole_words` start or end inside, and how far inside."""
        (firsts, stops), (shown, starts, _) = self.tokens_of(matches), self._token_places
        edges = np.setdiff1d(np.append(matches.starts[firsts < 0], matches.ends[stops < 0]), starts)
        edges = edges[self._visible[edges]]
        cut = starts.searchsorted(edges) - 1
        return shown[cut], edges - starts[cut]

    @cached_property
    def _shapes(self) -> str:
        return shape(self.written)

    @cached_property
    def _words(self) -> tuple[Flags, Flags]:
        return _WORDS.word_starts(self._shapes)

    @property
    def _visible(self) -> Flags:
        return self._words[1]

    @cached_property
    def _token_places(self) -> tuple[Indices, Indices, Indices]:
        """The tokens that are not white space, and where each starts and ends in the text."""
        places, sizes = self._visible.nonzero()[0], self._sizes
        shown, stops = sizes.nonzero()[0], sizes.cumsum()
        return shown, places[(stops - sizes)[shown]], places[stops[shown] - 1] + 1

    @cached_property
    def _token_edges(self) -> tuple[Indices, Indices]:
        """For each place in the text, the token that starts there and the one after that which ends there.

        Both are -1 where there is none, and inside a word or a number.
        """
        (is_word_start, visible), (shown, starts, ends) = self._words, self._token_places
        starting, ending = np.full((2, len(self.text)), -1)
        starting[starts], ending[ends] = shown, shown + 1
        inside_word = visible & ~is_word_start
        starting[inside_word] = ending[inside_word] = -1
        for dot in _LAST_DOT.finditer(self.text):  # so that `Acme Inc` finds "Acme Inc."
            if starting[dot.start()] < 0:
                ending[dot.start()] = ending[dot.end()]
        return starting, ending


def _of_tokens(tokens: Tokens) -> tuple[str, Indices, Indices]:
    """The text, each sentence's first token, and the characters of each token but for white space."""
    codes = codes_of(tokens.joined)
    sizes = (tokens.ends - tokens.starts) * (codes[tokens.starts] != ord(" "))
    # Each token is followed by a line end, a space or nothing, which are put at the end of the joined texts.
    is_spaced = np.append(tokens.starts[1:] > tokens.ends[:-1], False) | (sizes == 0)
    is_spaced[:-1] &= sizes[1:] > 0
    is_last = np.zeros(len(sizes), bool)
    is_last[tokens.edges[1:] - 1] = True
    starts = np.stack([tokens.starts, len(codes) + is_last], axis=1).ravel()
    pieces = np.stack([sizes, is_spaced[: len(sizes)] | is_last], axis=1).ravel()
    return "\n" + gathered(tokens.joined + " \n", starts, pieces), tokens.edges, sizes


def _of_documents(documents: Sequence[Document]) -> tuple[str, Indices, Indices]:
    sentences = list(sentences_of(documents))
    lines = [_line(sentence, document.text) for document in documents for sentence in document.sentences]
    tokens = list(chain.from_iterable(sentence.tokens for sentence in sentences))
    if _WHITE_SPACE.search("".join(tokens)):  # column files may have tokens that are, or hold, white space
        tokens = ["".join(token.split()) for token in tokens]
    firsts = np.cumsum([0, *(len(sentence.tokens) for sentence in sentences)])
    return "\n".join(["", *lines, ""]), firsts, np.fromiter(map(len, tokens), np.int64, len(tokens))


def _line(sentence: Sentence, text: str | None) -> str:
    tokens, offsets = sentence.tokens, sentence.offsets
    unspaced = "".join(tokens)
    if text is not None and offsets:
        words = blanked(text[offsets[0] : offsets[-1] + len(tokens[-1])]).split()
        if "".join(words) == unspaced:
            return " ".join(words)
    if len(unspaced) == len(tokens):
        return " ".join(unspaced.split())
    line = " ".join(" ".join(tokens).split())
    if line.isascii():
        return line
    dropped = {match.start() for match in _NEEDLESS_SPACE.finditer(shape(line))}
    return "".join(character for place, character in enumerate(line) if place not in dropped)
