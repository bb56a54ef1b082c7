"""How a corpus was tokenised, judged from its tokens. With no evidence, every answer is no."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from nerkit.documents import Sentence
from nerkit.text.cuts import CUTS
from nerkit.text.shapes import UNSPACED, shape

_LONGEST_WORDS = 15  # characters on average, in a text that is written with spaces


def are_spaced(texts: Iterable[str]) -> bool:
    """Whether these texts have spaces between their words, as Korean has and Chinese has not."""
    sample = "".join(texts)
    return sample.count(" ") > len(sample) / _LONGEST_WORDS and 2 * shape(sample).count(UNSPACED) < sum(
        map(str.isalpha, sample)
    )


class Conventions:
    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.sentences = list(sentences)
        self.counts = Counter(token for sentence in self.sentences for token in sentence.tokens)

    def are_characters(self) -> bool:
        """Whether the tokens are single characters, or the text is mostly of a script that has no spaces."""
        stride = len(self.sentences) // 1000 + 1
        sample = "".join(token for sentence in self.sentences[::stride] for token in sentence.tokens)
        if 2 * shape(sample).count(UNSPACED) > sum(map(str.isalpha, sample)):
            return True
        letters = self._count(r"[^\W\d]")
        return letters >= 10 and letters > 20 * self._count(r"[^\W\d].+")

    def have_spaces(self) -> bool:
        """Whether the spaces between words are tokens, as they are in some corpora of characters."""
        return self._count(r"\s") > self.counts.total() / _LONGEST_WORDS

    def cuts(self) -> tuple[str, ...]:
        """Those of `CUTS` at which the tokens are split more often than not."""
        whole = self._count(r"\w+['’]\w+")
        wins = {
            "digits": self._count_glued(CUTS["digits"]) > self._count(r".*(\d[^\W\d]|[^\W\d]\d).*"),
            "elision": self._count(r"[^\W\d]+['’]") > whole + self._count(r"\w+s['’]"),
            "suffix": self._count(r"['’](?!(?i:s|m|d|t|re|ve|ll|em)$)[^\W\d]+") > whole,
        }
        return tuple(name for name in wins if wins[name])

    def keep_hyphens(self) -> bool:
        return self._count(r"[^\W\d]+(-[^\W\d]+)+") > self._count_before_words("-")

    def split_handles(self) -> bool:
        # A few are to be expected anywhere, as in "meet @ noon".
        return self._count_before_words("@#") > max(self._count(r"[@#]\w+"), len(self.sentences) / 50, 3)

    def keep_clitic(self, ending: str) -> bool:
        return self._count(rf"\w\w+['’]{ending}") > self._count(rf"n?['’]{ending}")

    def _count(self, pattern: str) -> int:
        return sum(map(self.counts.__getitem__, filter(re.compile(pattern).fullmatch, self.counts)))

    def _count_glued(self, cut: re.Pattern[str]) -> int:
        """How often two tokens meet at such a cut, where offsets show no space between them."""
        return sum(
            start + len(left) == next_start and bool(cut.match(shape(left[-1] + right[0]), 1))
            for sentence in self.sentences[:2000]
            for (start, left), (next_start, right) in pairwise(
                zip(sentence.offsets, sentence.tokens, strict=False)
            )
        )

    def _count_before_words(self, marks: str) -> int:
        """How often a mark is a token before a word, but for where offsets show a space between them."""
        wanted = set(marks)
        return sum(
            token in wanted
            and sentence.tokens[index + 1][:1].isalpha()
            and (not sentence.offsets or sentence.offsets[index + 1] == sentence.offsets[index] + 1)
            for sentence in self.sentences
            if not wanted.isdisjoint(sentence.tokens)
            for index, token in enumerate(sentence.tokens[:-1])
        )
