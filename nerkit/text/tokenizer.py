"""Raw text to sentences and tokens. A batch is cut as one string, so little Python runs per token."""

import re
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Literal

import numpy as np

from nerkit.documents import Document, Sentence
from nerkit.text import patterns
from nerkit.text.shapes import HAN, Flags, atom_starts, shape

BLANK_LINE = "\n\n"


@dataclass(frozen=True, slots=True)
class Tokenizer:
    unit: Literal["word", "character"] = "word"
    keep_hyphens: bool = False  # `Oslo-based` as one token
    split_clitics: bool = True  # `Dana 's`, `do n't`
    keep_handles: bool = True  # `@dana` and `#oslo` as one token each

    @classmethod
    def like(cls, sentences: Iterable[Sentence]) -> "Tokenizer":
        """The tokeniser that splits raw text most as these sentences were split."""
        counts = Counter(token for sentence in sentences for token in sentence.tokens)
        han = sum(shape(token).count(HAN) * count for token, count in counts.items())
        if 2 * han > sum(len(token) * count for token, count in counts.items()):
            return cls("character")
        return cls(
            keep_hyphens=sum(n for t, n in counts.items() if re.fullmatch(r"\w+(-\w+)+", t)) > counts["-"]
        )

    def split(self, texts: Sequence[str]) -> list[Document]:
        """A document for each text. Every character that is not white space is in exactly one token."""
        joined = BLANK_LINE.join(["", *texts, ""])
        shapes = shape(joined)
        is_start, inked = self.word_starts(shapes)
        breaks = [
            match.end()
            for match in patterns.SENTENCE_END.finditer(shapes)
            if is_start[at := match.start()] or not inked[at] or match["opening"]
        ]
        if self.unit == "character":
            is_start = inked
            tokens = list("".join(joined.split()))
        else:
            tokens = cut(joined, is_start, inked)
        starts = is_start.nonzero()[0]
        origins = np.array([*accumulate([len(text) + 2 for text in texts], initial=2)])
        firsts = starts.searchsorted(origins)
        offsets = array("q", (starts - origins[:-1].repeat(firsts[1:] - firsts[:-1])).tobytes())
        edges = sorted({*starts.searchsorted(breaks).tolist(), *firsts.tolist()})
        sentences = [Sentence(tokens[a:b], [], offsets[a:b]) for a, b in pairwise(edges)]
        bounds = [bisect_left(edges, first) for first in firsts.tolist()]
        return [Document(sentences[a:b], text) for text, (a, b) in zip(texts, pairwise(bounds), strict=True)]

    def word_starts(self, shapes: str) -> tuple[Flags, Flags]:
        """Like `atom_starts`, for words."""
        is_start, inked = atom_starts(shapes)
        for match in patterns.joins(self.keep_hyphens, self.split_clitics, self.keep_handles).finditer(
            shapes
        ):
            start, end = match.span()
            if match.lastgroup == "negation":
                is_start[start - 1] = True
            elif match.lastindex:
                start += 1
            is_start[start:end] = False
        return is_start, inked


def cut(text: str, is_start: Flags, inked: Flags) -> list[str]:
    """The pieces of a text that begin at `is_start`. Most follow white space, and `str.split` finds those."""
    tight = (is_start[1:] & inked[:-1]).nonzero()[0] + 1
    return " ".join([text[a:b] for a, b in pairwise([0, *tight.tolist(), len(text)])]).split()
