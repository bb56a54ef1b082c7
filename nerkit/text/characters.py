"""Sentences of words, as a model that reads characters needs them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from nerkit.documents import Document, Sentence
from nerkit.text.offsets import spaced


def by_character(document: Document, spaces: bool = False) -> Document:
    """With `spaces`, there is a space wherever two words have one between them."""
    document = with_spaces(document) if spaces else document
    return replace(document, sentences=[_split(sentence) for sentence in document.sentences])


def with_spaces(document: Document) -> Document:
    return replace(document, sentences=[_spaced(sentence) for sentence in document.sentences])


def lacks_space(sentence: Sentence) -> list[bool]:
    """For each token, whether a space follows it that is not yet a token."""
    tokens = sentence.tokens
    if sentence.offsets:
        pairs = pairwise(zip(sentence.offsets, tokens, strict=True))
        return [*(start + len(left) < end and left != " " for (start, left), (end, _) in pairs), False]
    if " " in tokens or max(map(len, tokens)) == 1:
        return [False] * len(tokens)
    return [piece != token for piece, token in zip(spaced(tokens), tokens, strict=True)]


def _split(sentence: Sentence) -> Sentence:
    if len("".join(sentence.tokens)) == len(sentence.tokens):
        return sentence
    return _replaced(sentence, sentence.tokens, list(map(len, sentence.tokens)))


def _spaced(sentence: Sentence) -> Sentence:
    pieces = [
        [token, " "][: 1 + lacks] for token, lacks in zip(sentence.tokens, lacks_space(sentence), strict=True)
    ]
    starts = zip(sentence.offsets, pieces, strict=False)
    offsets = [offset for start, own in starts for offset in (start, start + len(own[0]))[: len(own)]]
    return replace(_replaced(sentence, pieces, [1] * len(pieces)), offsets=offsets)


def _replaced(sentence: Sentence, pieces: Sequence[Sequence[str]], sizes: list[int]) -> Sentence:
    """The sentence with pieces for each token. A span that ends with a token takes `sizes` of its pieces."""
    edges = list(accumulate(map(len, pieces), initial=0))
    token_of = [token for token, own in enumerate(pieces) for _ in own]
    return Sentence(
        [piece for own in pieces for piece in own],
        [
            span._replace(start=edges[span.start], end=edges[span.end - 1] + sizes[span.end - 1])
            for span in sentence.spans
        ],
        unknown=[place for token in sentence.unknown for place in range(edges[token], edges[token + 1])],
        columns=[[column[token] for token in token_of] for column in sentence.columns],
    )
