"""What to hide in a text: contacts, the tagger's entities, cued names, and whatever the model suspects."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from nerkit.documents import Document, Entity
from nerkit.rules import contacts
from nerkit.runtime.marginals import Marginals, marginals
from nerkit.runtime.redaction.cues import cued_names
from nerkit.runtime.redaction.words import WORD, is_ordinary
from nerkit.runtime.tagger import Tagger
from nerkit.text.batch import grouped

PERSON = "PER"
# A token is hidden if it is this likely to be part of a person's name, or of any entity.
PERSON_CHANCE, ENTITY_CHANCE = 0.02, 0.3

_PERSON_LABEL = re.compile(
    r"(per|pers|person|people|(first|last|full|given)?_?name|人名|姓名)\b", re.IGNORECASE
)
_LINE = re.compile(r"[^\r\n]{1,20000}(?:(?!\S)|(?=\S{100}))")
_BATCH = 100_000  # characters


class Found(NamedTuple):
    """Stretches of one text, which may overlap. The surest kind comes first."""

    contacts: list[Entity]
    tagged: list[Entity]
    cued: list[Entity]
    suspected: list[Entity]


def is_person(label: str) -> bool:
    return _PERSON_LABEL.match(label) is not None


def find(tagger: Tagger, texts: Sequence[str]) -> list[Found]:
    """The tagger reads each text whole, for context. The model then reads each line alone, as in a chat."""
    found = [
        Found(_contacts(text), document.entities(), _cued(text), [])
        for text, document in zip(texts, tagger.tagged(texts, scores=False), strict=True)
    ]
    lines = ((one, line) for one, text in zip(found, texts, strict=True) for line in _LINE.finditer(text))
    for batch in grouped(lines, lambda pair: len(pair[1][0]), _BATCH):
        for (one, line), each in zip(batch, marginals(tagger, [line[0] for _, line in batch]), strict=True):
            one.suspected.extend(_suspected(each, line.start()))
    return found


def _contacts(text: str) -> list[Entity]:
    longest_first = sorted(contacts.find(text), key=lambda match: match[0] - match[1])
    return [Entity(start, end, contacts.LABELS[rule], text[start:end]) for start, end, rule in longest_first]


def _cued(text: str) -> list[Entity]:
    return [Entity(start, end, PERSON, text[start:end]) for start, end in cued_names(text)]


def _suspected(line: Marginals, origin: int) -> Iterator[Entity]:
    """Runs of doubtful tokens, each with the label that suits it best."""
    document, tagset, chances = line
    by_label = chances @ (tagset.label[:, None] == np.arange(len(tagset.labels)))
    people = by_label * np.array(list(map(is_person, tagset.labels)))
    is_entity = by_label.sum(axis=1) >= ENTITY_CHANCE
    doubtful = np.flatnonzero(is_entity | (people.sum(axis=1) >= PERSON_CHANCE)).tolist()
    if not doubtful:
        return
    labels = np.where(is_entity, by_label.argmax(axis=1), people.argmax(axis=1))
    text = document.text or ""
    places = list(_whole_words(document))
    kept = [number for number in doubtful if not is_ordinary(text[slice(*places[number])])]
    for (_, label), group in groupby(enumerate(kept), lambda pair: (pair[1] - pair[0], labels[pair[1]])):
        run = [places[number] for _, number in group]
        start, end = run[0][0], run[-1][1]
        yield Entity(origin + start, origin + end, tagset.labels[label], text[start:end])


def _whole_words(document: Document) -> Iterator[tuple[int, int]]:
    """Where each token lies; or its word, if it is one letter of it, as it is to a model of characters."""
    words = {
        place: word.span() for word in WORD.finditer(document.text or "") for place in range(*word.span())
    }
    for sentence in document.sentences:
        for start, token in zip(sentence.offsets, sentence.tokens, strict=True):
            own = start, start + len(token)
            yield words.get(start, own) if len(token) == 1 else own
