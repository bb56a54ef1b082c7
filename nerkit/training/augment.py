"""Fresh variations of the training data for each epoch, so that the model learns context and not names."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from nerkit.config import Settings
from nerkit.documents import Document, Sentence, Span, sentences_of

Name = tuple[str, ...]
_ALONE = 0.15  # the share of documents that are shown as lone sentences, which is how `tag` often sees text


class Augmenter:
    def __init__(self, documents: Iterable[Document], settings: Settings) -> None:
        self._settings = settings
        names: dict[str, Counter[Name]] = defaultdict(Counter)
        for sentence in filter(_can_swap, sentences_of(documents)):
            for span in sentence.spans:
                names[span.label][tuple(sentence.tokens[span.start : span.end])] += 1
        self._names = {label: list(found) for label, found in names.items()}
        # What makes up a tenth of its label, as "Borrower" does in contracts, is a fixed term and not a name.
        self._fixed: dict[tuple[str, Name], Name] = {
            (label, name): name
            for label, found in names.items()
            for name, count in found.most_common(10)
            if count > max(found.total() / 10, 20)
        }

    def __call__(self, document: Document, rng: random.Random) -> list[Document]:
        swaps = dict(self._fixed)  # a name is swapped in the whole document, or not at all
        sentences = [
            self._recased(self._swapped(sentence, swaps, rng), rng) for sentence in document.sentences
        ]
        if self._settings.memory and rng.random() >= _ALONE:
            return [replace(document, sentences=sentences)]
        return [Document([sentence], annotates=document.annotates) for sentence in sentences]

    def _swapped(
        self, sentence: Sentence, swaps: dict[tuple[str, Name], Name], rng: random.Random
    ) -> Sentence:
        if not self._settings.swap or not _can_swap(sentence):
            return sentence
        tokens: list[str] = []
        spans, unknown, copied = [], [], 0
        for start, end, label, *_ in sentence.spans:
            name = tuple(sentence.tokens[start:end])
            if (label, name) not in swaps:
                swaps[label, name] = (
                    rng.choice(self._names[label]) if rng.random() < self._settings.swap else name
                )
            unknown += [token + len(tokens) - copied for token in sentence.unknown if copied <= token < start]
            tokens += sentence.tokens[copied:start]
            spans.append(Span(len(tokens), len(tokens) + len(swaps[label, name]), label))
            tokens += swaps[label, name]
            copied = end
        unknown += [token + len(tokens) - copied for token in sentence.unknown if token >= copied]
        return Sentence(tokens + sentence.tokens[copied:], spans, unknown=unknown)

    def _recased(self, sentence: Sentence, rng: random.Random) -> Sentence:
        if rng.random() >= self._settings.recase:
            return sentence
        return replace(sentence, tokens=list(map(rng.choice([str.lower, str.upper]), sentence.tokens)))


def _can_swap(sentence: Sentence) -> bool:
    """Flat entities with words around them. Chunks, segments and POS tags are not names."""
    spans = sentence.spans
    if not spans or sentence.columns:
        return False
    return len(spans) == 1 or all(left.end <= right.start for left, right in pairwise(spans))
