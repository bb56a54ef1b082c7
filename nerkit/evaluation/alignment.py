"""Bring predictions onto gold's tokens, or refuse them because they are for another text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, zip_longest
from os.path import commonprefix

from nerkit.documents import Corpus, Document, Entity, sentences_of
from nerkit.errors import NerkitError
from nerkit.text.offsets import with_text
from nerkit.text.placement import annotate

_QUOTED = 30  # characters


def align(gold: Corpus, systems: Sequence[Corpus]) -> list[list[Document]]:
    """The documents of gold, with their text, and then those of each system, all with the same tokens.

    Two files of tokens must agree on every token and sentence. Where either is raw text, they must agree
    on every character but white space, and entities are compared by their characters.
    """
    if not any(sentences_of(gold.documents)):
        raise NerkitError("every text in this file is blank, so there is nothing to score", gold.source)
    documents = list(map(with_text, gold.documents))
    tokenised = [system for system in systems if not is_raw(gold) and not is_raw(system)]
    for system in tokenised:
        _check_tokens(gold, system)
    if len(tokenised) == len(systems):
        return [documents, *(system.documents for system in systems)]

    characters = _Characters(documents, gold.source)
    found = [
        characters.adopt(_Characters(list(map(with_text, system.documents)), system.source))
        for system in systems
    ]
    shared = (
        _on_shared_tokens(document, guesses) for document, *guesses in zip(documents, *found, strict=True)
    )
    return [list(side) for side in zip(*shared, strict=True)]


def is_raw(corpus: Corpus) -> bool:
    return corpus.documents[0].text is not None


def _check_tokens(gold: Corpus, predicted: Corpus) -> None:
    truths, guesses = ([s.tokens for s in sentences_of(side.documents)] for side in (gold, predicted))
    if truths == guesses:
        return
    for (wanted, gold_line), (found, line) in zip(_rows(gold), _rows(predicted), strict=False):
        if wanted != found:
            raise NerkitError(
                f"found {found}, but {gold.source}:{gold_line} has {wanted}; "
                "predictions need the same tokens and sentences as gold",
                predicted.source,
                line,
            )


def _rows(corpus: Corpus) -> Iterator[tuple[str, int]]:
    """What a reader meets in a file, in words, and on which line."""
    after = 0
    for sentence in sentences_of(corpus.documents):
        yield from zip_longest(map(repr, sentence.tokens), sentence.lines, fillvalue=0)
        one_line = len(sentence.tokens) > 1 and sentence.line(0) == sentence.line(-1)
        after = sentence.line(-1) + (not one_line)
        yield "the end of a sentence", after
    yield "the end of the file", after


class _Characters:
    """A corpus's characters that are not white space. A place among them means the same in any layout."""

    def __init__(self, documents: list[Document], source: str) -> None:
        self.documents, self.source = documents, source
        pieces = ["".join((document.text or "").split()) for document in documents]
        self.characters = "".join(pieces)
        self.starts = list(accumulate(map(len, pieces), initial=0))

    def offsets(self, number: int) -> list[int]:
        """Where a document's share of the characters lies in its text."""
        text = self.documents[number].text or ""
        return [at for at, character in enumerate(text) if not character.isspace()]

    def document_at(self, place: int) -> int:
        return bisect_right(self.starts, place) - 1

    def line_at(self, place: int) -> int:
        if not self.characters:
            return 1
        place = min(place, len(self.characters) - 1)
        number = self.document_at(place)
        offsets, lines = _token_lines(self.documents[number])
        return lines[bisect_right(offsets, self.offsets(number)[place - self.starts[number]]) - 1]

    def quote(self, place: int) -> str:
        if place == len(self.characters):
            return "the end of the file"
        number = self.document_at(place)
        text, offset = self.documents[number].text or "", self.offsets(number)[place - self.starts[number]]
        return repr(text[max(0, offset - _QUOTED // 3) : offset + _QUOTED])

    def entities(self) -> Iterator[Entity]:
        """The entities, with places among the characters in place of their offsets."""
        for number, document in enumerate(self.documents):
            if entities := document.entities():
                offsets, origin = self.offsets(number), self.starts[number]
                for entity in entities:
                    start, end = (origin + bisect_left(offsets, edge) for edge in entity[:2])
                    if start < end:
                        yield entity._replace(start=start, end=end)

    def adopt(self, other: "_Characters") -> list[list[Entity]]:
        """The other's entities, as offsets into each of these documents."""
        if other.characters != self.characters:
            place = len(commonprefix([self.characters, other.characters]))  # noqa: RUF071
            ours = f"{self.source}:{self.line_at(place)} has {self.quote(place)}"
            message = f"found {other.quote(place)}, but {ours}; predictions need the same text as gold"
            raise NerkitError(message, other.source, other.line_at(place))
        by_document: list[list[Entity]] = [[] for _ in self.documents]
        for entity in other.entities():
            number = self.document_at(entity.start)
            if entity.end > self.starts[number + 1]:
                message = f"{entity.text!r} runs past the end of a document of {self.source}"
                line = other.line_at(entity.start)
                raise NerkitError(f"{message}; tag each document apart", other.source, line)
            by_document[number].append(entity)
        return [
            self._in_text(number, entities) if entities else [] for number, entities in enumerate(by_document)
        ]

    def _in_text(self, number: int, entities: list[Entity]) -> list[Entity]:
        """The entities of one document, with offsets for their places."""
        offsets, origin = self.offsets(number), self.starts[number]
        return [
            entity._replace(start=offsets[entity.start - origin], end=offsets[entity.end - origin - 1] + 1)
            for entity in entities
        ]


def _token_lines(document: Document) -> tuple[list[int], list[int]]:
    """Each token's offset in the text, and its line in the file."""
    offsets = [offset for sentence in document.sentences for offset in sentence.offsets]
    lines = [sentence.line(token) for sentence in document.sentences for token in range(len(sentence.tokens))]
    return offsets, lines


def _on_shared_tokens(document: Document, predictions: Sequence[list[Entity]]) -> list[Document]:
    """A copy for gold and one for each prediction, with tokens cut and sentences joined to suit them all."""
    sides = [document.entities(), *predictions]
    everything = [entity for side in sides for entity in side]
    copies = [annotate(document, side, everything)[0] for side in sides]
    offsets, lines = _token_lines(document)
    for sentence in copies[0].sentences:
        sentence.lines = [lines[bisect_right(offsets, offset) - 1] for offset in sentence.offsets]
    return copies
