"""Words into the pieces of a Hugging Face tokenizer: those of all words end to end, and each word's count."""

import json
import string
import unicodedata
from itertools import chain
from typing import Any

import numpy as np

from nerkit.arrays import Array

_AS_WRITTEN = {"type": "BertNormalizer", "clean_text": True, "handle_chinese_chars": True, "lowercase": False}
# The ideographs that BERT takes one by one. Later extensions of Han are not among them.
_IDEOGRAPHS = [
    *[(0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xF900, 0xFAFF)],
    *[(0x20000, 0x2A6DF), (0x2A700, 0x2B81F), (0x2B920, 0x2CEAF), (0x2F800, 0x2FA1F)],
]


def splitter_for(description: str) -> "WordPieces | LibraryPieces":
    """For a tokenizer.json."""
    if '"BertPreTokenizer"' in description:
        parsed = json.loads(description)
        normaliser, model = parsed["normalizer"] or {}, parsed["model"]
        if (
            normaliser.items() >= _AS_WRITTEN.items()
            and not normaliser["strip_accents"]
            and parsed["pre_tokenizer"]["type"] == "BertPreTokenizer"
            and model.get("max_input_chars_per_word") == 100
            and model["continuing_subword_prefix"] == "##"
            and all(added["special"] for added in parsed["added_tokens"])
        ):
            return WordPieces(model["vocab"], model["unk_token"])
    return LibraryPieces(description)


class WordPieces:
    """BERT's cased WordPiece. The library takes three times as long for a word, and is slow to load."""

    def __init__(self, vocabulary: dict[str, int], unknown: str) -> None:
        self._opening, self.unknown = vocabulary, vocabulary[unknown]
        self._further = {piece[2:]: number for piece, number in vocabulary.items() if piece[:2] == "##"}
        self._spacing = _Spacing()

    def __call__(self, words: list[str]) -> tuple[Array, Array]:
        pieces: list[int] = []
        ends = []
        for word in words:
            if word.isascii() and word.isalnum():
                self._add(word, pieces)
            else:
                for run in word.translate(self._spacing).split():
                    self._add(run, pieces)
            ends.append(len(pieces))
        return np.array(pieces, int), np.diff(np.array([0, *ends]))

    def _add(self, run: str, pieces: list[int]) -> None:
        """The longest piece that fits, again and again."""
        known, before = self._opening, len(pieces)
        while run:
            head = run
            while head not in known:
                if not (head := head[:-1]):
                    pieces[before:] = [self.unknown]
                    return
            pieces.append(known[head])
            run, known = run[len(head) :], self._further


class _Spacing(dict[int, str]):
    """For `str.translate`: control characters go, and punctuation and ideographs stand alone."""

    def __missing__(self, code: int) -> str:
        spaced = character = chr(code)
        kind = unicodedata.category(character)
        if (kind in ("Cc", "Cf", "Co") and character not in "\t\n\r") or character == "\ufffd":
            spaced = ""
        elif kind[0] == "P" or character in string.punctuation or any(a <= code <= b for a, b in _IDEOGRAPHS):
            spaced = f" {character} "
        return self.setdefault(code, spaced)


class LibraryPieces:
    """Any other kind, in tokenizers 1.0 or in the 0.2x that transformers needs."""

    def __init__(self, description: str) -> None:
        from tokenizers import Tokenizer

        tokenizer: Any = Tokenizer.from_str(description)
        self._is_compiled = hasattr(tokenizer, "compile")
        if self._is_compiled:
            tokenizer.truncation = tokenizer.padding = None
            tokenizer = tokenizer.compile()
        else:
            tokenizer.no_truncation()
            tokenizer.no_padding()
        self._tokenizer, self._description = tokenizer, description

    @property
    def unknown(self) -> int | None:
        return self._tokenizer.token_to_id(json.loads(self._description)["model"].get("unk_token") or "<unk>")

    def __call__(self, words: list[str]) -> tuple[Array, Array]:
        encode = self._tokenizer.encode_batch
        if self._is_compiled:
            pieces = [encoding.ids for encoding in encode(words, add_special_tokens=False)]
            return np.fromiter(chain.from_iterable(pieces), int), np.fromiter(map(len, pieces), int)
        (whole,) = encode([words], is_pretokenized=True, add_special_tokens=False)  # a third faster
        return np.array(whole.ids, int), np.bincount(np.array(whole.word_ids, int), minlength=len(words))
