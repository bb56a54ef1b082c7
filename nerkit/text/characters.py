"""Sentences of words, as a model that reads characters needs them."""

from dataclasses import replace
from itertools import accumulate

from nerkit.documents import Document, Sentence


def by_character(document: Document) -> Document:
    return replace(document, sentences=[_split(sentence) for sentence in document.sentences])


def _split(sentence: Sentence) -> Sentence:
    text = "".join(sentence.tokens)
    if len(text) == len(sentence.tokens):
        return sentence
    edges = list(accumulate(map(len, sentence.tokens), initial=0))
    word_of = [number for number, word in enumerate(sentence.tokens) for _ in word]
    return Sentence(
        list(text),
        [span._replace(start=edges[span.start], end=edges[span.end]) for span in sentence.spans],
        unknown=[place for word in sentence.unknown for place in range(edges[word], edges[word + 1])],
        columns=[[column[word] for word in word_of] for column in sentence.columns],
    )
