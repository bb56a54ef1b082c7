"""Sentences of words, as a model that reads characters needs them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from nerkit.documents import Document, Sentence, Span


def by_character(document: Document) -> Document:
    return replace(document, sentences=[_split(sentence) for sentence in document.sentences])


def _split(sentence: Sentence) -> Sentence:
    text = "".join(sentence.tokens)
    if len(text) == len(sentence.tokens):
        return sentence
    edges = _edges(sentence.tokens)
    word_of = [number for number, word in enumerate(sentence.tokens) for _ in word]
    return Sentence(
        list(text),
        [span._replace(start=edges[span.start], end=edges[span.end]) for span in sentence.spans],
        unknown=[place for word in sentence.unknown for place in range(edges[word], edges[word + 1])],
        columns=[[column[word] for word in word_of] for column in sentence.columns],
    )


def by_word(spans: list[Span], words: Sequence[str]) -> list[Span]:
    """Spans of characters, as spans of the words that they touch."""
    word_of = [number for number, word in enumerate(words) for _ in word]
    return [span._replace(start=word_of[span.start], end=word_of[span.end - 1] + 1) for span in spans]


def _edges(words: Sequence[str]) -> list[int]:
    return list(accumulate(map(len, words), initial=0))
