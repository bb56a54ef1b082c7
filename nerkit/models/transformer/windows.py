"""Sentences of any length as the rows of subword pieces that a transformer reads."""

from collections.abc import Iterator
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

from nerkit.text.batch import Batch

_LONGEST = 512  # pieces; models that allow more are slower for it, and seldom trained on more


class Window(NamedTuple):
    """A row of pieces, and the places in it of the first pieces of the tokens that it speaks for."""

    pieces: list[int]
    places: list[int]
    end: int  # of the pieces of those tokens


class Splitter:
    def __init__(self, tokenizer: Any, config: Any, by_character: bool = False) -> None:
        self._tokenizer, self._by_character = tokenizer, by_character
        probe = tokenizer("a")
        own = [place for place, word in enumerate(probe.word_ids()) if word is not None]
        self._opening, self._closing = probe["input_ids"][: own[0]], probe["input_ids"][own[-1] + 1 :]
        # RoBERTa and its kin keep two positions for padding.
        positions = getattr(config, "max_position_embeddings", 0) - 2
        longest = min(_LONGEST, tokenizer.model_max_length, positions if positions > 0 else _LONGEST)
        self._width = longest - len(self._opening) - len(self._closing)

    def windows(self, batch: Batch) -> list[Window]:
        """Between them they speak for every token once, in order."""
        pieces = self._pieces(batch.words)
        tokens = [pieces[word] for word in batch.tokens.tolist()]
        edges = pairwise([0, *batch.lengths.cumsum().tolist()])
        return [window for start, end in edges for window in self._covering(tokens[start:end])]

    def _pieces(self, words: list[str]) -> list[list[int]]:
        """A word that the tokeniser drops, such as a zero-width space, becomes its unknown piece."""
        unknown = self._tokenizer.unk_token_id or 0
        found = self._encoded(words)
        # Chinese BERT has no capital letters, and yet its tokeniser keeps them.
        lacking = [number for number, pieces in enumerate(found) if pieces == [unknown]]
        for number, pieces in zip(lacking, self._encoded([words[n].lower() for n in lacking]), strict=True):
            found[number] = pieces
        if self._by_character:  # no space stands before a character, so none needs a piece of its own
            spaces = self._tokenizer.convert_tokens_to_ids(["▁", "Ġ"])
            found = [pieces[1:] if len(pieces) > 1 and pieces[0] in spaces else pieces for pieces in found]
        return [pieces or [unknown] for pieces in found]

    def _encoded(self, words: list[str]) -> list[list[int]]:
        # Byte-level tokenisers know a word by the space before it, and the others pass over that.
        spaced = [f" {word}" for word in words]
        return self._tokenizer(spaced, add_special_tokens=False)["input_ids"] if words else []

    def _covering(self, tokens: list[list[int]]) -> Iterator[Window]:
        """Windows overlap, so that every token of the sentence has context on both sides."""
        margin = self._width // 8
        starts = [0, *accumulate(map(len, tokens))]
        pieces = list(chain.from_iterable(tokens))
        token = 0
        while token < len(tokens):
            left = max(starts[token] - margin, 0)
            right = left + self._width
            limit = right - margin if right < len(pieces) else len(pieces)
            places = []
            while starts[token] < limit:
                places.append(len(self._opening) + starts[token] - left)
                token += 1
            end = len(self._opening) + min(starts[token], right) - left
            yield Window(self._opening + pieces[left:right] + self._closing, places, end)


def like_lengths(windows: list[Window], size: int) -> Iterator[list[int]]:
    """The numbers of windows of like length, in groups that hold about `size` pieces once padded."""
    order = sorted(range(len(windows)), key=lambda number: -len(windows[number].pieces))
    start = 0
    while start < len(order):
        end = start + max(size // len(windows[order[start]].pieces), 1)
        yield order[start:end]
        start = end
