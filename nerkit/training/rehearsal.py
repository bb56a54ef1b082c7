"""Sentences full of names, labelled by the starting model, to be learnt beside the data.

A few hundred sentences from one field hold few of the names that the starting model knows. Trained on those
alone, it gives every name the new label. The lines of rehearsal.txt are the text of data/sample, which a
model wrote. For other languages there are made-up names, set in the data's own sentences.
"""

import random
from collections.abc import Collection, Iterator
from dataclasses import replace
from importlib.resources import files
from string import ascii_uppercase

import numpy as np

from nerkit.documents import Document, Sentence, sentences_of
from nerkit.models.choice import suited_to
from nerkit.models.source import Source, find_spans
from nerkit.training.data import NO_POOL, Data, Pool

_SHARE, _FEWEST, _MOST = 0.3, 500, 3000  # an epoch's tokens of rehearsal: for each of the data's, and in all
_MADE_UP = 3000  # names to try
_CONTEXT = 6  # tokens on each side of one
_SURE = 0.6


def rehearsal(start: Source, data: Data, labels: Collection[str], seed: int) -> Pool:
    """Sentences in which the entities that `start` finds of these `labels` are O, and all else is unknown."""
    if not labels:
        return NO_POOL
    everyday, rng = _everyday(start), random.Random(seed)
    with_initials = [_with_initials(sentence, rng) for sentence in everyday * 2]
    sentences = [*everyday * 3, *with_initials, *_with_made_up_names(data, rng)]
    documents = [Document([sentence]) for sentence in sentences]
    rehearsed = []
    for sentence, found in zip(sentences_of(documents), find_spans(start, documents, True), strict=True):
        names = [span for span in found if span.label in labels and (span.score or 0) >= _SURE]
        if outside := {token for span in names for token in range(span.start, span.end)}:
            unknown = [token for token in range(len(sentence.tokens)) if token not in outside]
            rehearsed.append(Document([replace(sentence, unknown=unknown)]))
    return Pool.giving(rehearsed, np.clip(_SHARE * data.tokens, _FEWEST, _MOST))


def _everyday(start: Source) -> list[Sentence]:
    lines = files(__package__).joinpath("rehearsal.txt").read_text("utf-8").splitlines()
    lines = [
        line for line, host in zip(lines, suited_to(lines), strict=True) if host.unit == start.tokenizer.unit
    ]
    return [] if start.extra_columns else list(sentences_of(start.tokenizer.split(lines)))


def _with_initials(sentence: Sentence, rng: random.Random) -> Sentence:
    """Some of the sentence's capitalised words give way to initials, such as organisations go by."""

    def varied(word: str) -> str:
        is_varied = word.istitle() and rng.random() < 0.5
        return "".join(rng.choices(ascii_uppercase, k=rng.randint(2, 4))) if is_varied else word

    return Sentence([sentence.tokens[0], *map(varied, sentence.tokens[1:])])


def _with_made_up_names(data: Data, rng: random.Random) -> Iterator[Sentence]:
    """Each word of a name is half of one of the data's words, and half of another."""
    words = sorted(set(_plain_words(data)))
    for _ in range(_MADE_UP if words else 0):
        sentence = rng.choice(data.sentences)
        size = rng.randint(1, 2) + (data.tokenizer.unit == "character")
        halves = (rng.choices(words, k=2) for _ in range(size))
        name = [(one[: len(one) // 2] + other[len(other) // 2 :]).capitalize() for one, other in halves]
        place = rng.randrange(len(sentence.tokens))
        before, after = slice(max(place - _CONTEXT, 0), place), slice(place + 1, place + 1 + _CONTEXT)
        columns = [[*column[before], *[column[place]] * size, *column[after]] for column in sentence.columns]
        yield Sentence([*sentence.tokens[before], *name, *sentence.tokens[after]], columns=columns)


def _plain_words(data: Data) -> Iterator[str]:
    for sentence in data.sentences[:_MADE_UP]:
        inside = {token for span in sentence.spans for token in range(span.start, span.end)}
        yield from (
            word for token, word in enumerate(sentence.tokens) if word.isalpha() and token not in inside
        )
