"""How a corpus was tokenised, judged from its tokens. With no evidence, every answer is no."""

import re
from collections import Counter
from collections.abc import Iterable

from nerkit.documents import Sentence
from nerkit.text.shapes import UNSPACED, shape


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

    def keep_hyphens(self) -> bool:
        return self._count(r"[^\W\d]+(-[^\W\d]+)+") > self._count_before_words("-")

    def split_handles(self) -> bool:
        # A few are to be expected anywhere, as in "meet @ noon".
        return self._count_before_words("@#") > max(self._count(r"[@#]\w+"), len(self.sentences) / 50, 3)

    def keep_clitic(self, ending: str) -> bool:
        return self._count(rf"\w\w+['’]{ending}") > self._count(rf"n?['’]{ending}")

    def _count(self, pattern: str) -> int:
        return sum(map(self.counts.__getitem__, filter(re.compile(pattern).fullmatch, self.counts)))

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
