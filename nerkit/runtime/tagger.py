"""The tagger that `nerkit.load` gives: text or tokens in, entities out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, groupby
from numbers import Real
from typing import TYPE_CHECKING, Any, cast

from nerkit.documents import Document, Entity, Sentence, Task, sentences_of
from nerkit.errors import NerkitError
from nerkit.models.catalogue import suited_to
from nerkit.models.names import bundled_source
from nerkit.models.source import Source, find_spans
from nerkit.runtime.parts import PART_CHARACTERS, sentences_by_parts
from nerkit.text.batch import grouped
from nerkit.threads import in_order

if TYPE_CHECKING:
    from nerkit.rules.matcher import Rules


@dataclass(frozen=True)
class Tagger:
    """It can be shared by threads and pickled. A result depends on its document alone."""

    source: Source | None = None  # None stands for the bundled model that suits each document
    rules: "Rules | None" = None
    min_score: float = 0.0
    threads: int = 1

    def __call__(self, text: str | None) -> list[Entity]:
        """The entities of one document, with their scores."""
        return next(self.tagged([_as_text(text)])).entities()

    def stream(self, texts: Iterable[str | None]) -> Iterator[list[Entity]]:
        """The entities of each text, in order. It reads ahead to work in batches, which is much faster.

        A missing value, such as None or NaN, has no entities.
        """

        def entities(batch: list[str]) -> list[list[Entity]]:
            return [document.entities() for document in self.tagged(batch)]

        batches = grouped(_as_texts(texts), len, PART_CHARACTERS)
        return chain.from_iterable(in_order(entities, batches, self.threads))

    def analyse(self, texts: Iterable[str | None], scores: bool = True) -> list[Document]:
        """Each text split and tagged."""
        return [replace(one, sentences=list(one.sentences)) for one in self.tagged(_as_texts(texts), scores)]

    def predict(self, documents: Sequence[Document], scores: bool = True) -> list[Document]:
        """Documents with the same tokens, and predicted spans in place of any that they had."""
        return self._routed(documents, scores)

    def tagged(self, contents: Iterable[str | Document], scores: bool = True) -> Iterator[Document]:
        """Texts as `analyse` gives them and documents as `predict` does, but in flat memory.

        The sentences of a very long text are tagged as they are gone through, which can be done only once.
        """
        for (is_text, is_long), run in groupby(contents, _kind):
            if is_long:
                yield from (self._by_parts(str(text), scores) for text in run)
            elif is_text:
                for batch in grouped(map(str, run), len, 2 * PART_CHARACTERS):
                    yield from self._routed(batch, scores)
            else:
                yield from self._routed(list(run), scores)

    @property
    def task(self) -> Task:
        return self.source.crf.tagset.task if self.source else "entities"

    @property
    def layers(self) -> int:
        """How deep its entities can nest."""
        return len(self.source.crf.transitions) if self.source else 1

    @property
    def extra_columns(self) -> tuple[int | str, ...]:
        return self.source.extra_columns if self.source else ()

    @property
    def history(self) -> list[dict[str, Any]]:
        """The epoch, loss, dev score and seconds of each epoch of its training."""
        return list(self.source.history) if self.source else []

    def coverage(self, words: Sequence[str]) -> tuple[list[bool], list[bool]] | None:
        """Whether each word was in the training data and in the vectors, if the model can tell."""
        return self.source.coverage(words) if self.source else None

    def _routed(self, contents: Sequence[str | Document], scores: bool) -> list[Document]:
        """Give each model its share, and put the results back in order."""
        if self.source:
            return self._tag(self.source, contents, scores)
        suited = [suited_to(one if isinstance(one, str) else _opening(one)) for one in contents]
        results = {}
        for model in set(suited):
            share = [one for one, own in zip(contents, suited, strict=True) if own == model]
            results[model] = iter(self._tag(bundled_source(model), share, scores))
        return [next(results[model]) for model in suited]

    def _by_parts(self, text: str, scores: bool) -> Document:
        model = self.source or bundled_source(suited_to(text))
        sentences = sentences_by_parts(text, lambda part: self._tag(model, [part], scores)[0].sentences)
        return Document(cast(list[Sentence], sentences), text)

    def _tag(self, model: Source, contents: Sequence[Any], scores: bool) -> list[Document]:
        """`contents` are all texts or all documents."""
        is_text = bool(contents) and isinstance(contents[0], str)
        documents = model.tokenizer.split(contents) if is_text else list(map(_unlabelled, contents))
        scores = scores or self.min_score > 0
        given = self.rules.match(documents, may_cut=is_text) if self.rules else []
        if scores:
            given = [[span._replace(score=1.0) for span in spans] for spans in given]
        found = find_spans(model, documents, scores, given)
        if self.min_score:
            found = [[span for span in spans if (span.score or 0) >= self.min_score] for spans in found]
        for sentence, spans in zip(sentences_of(documents), found, strict=True):
            sentence.spans = spans
        return documents


def _as_texts(values: Iterable[object]) -> Iterator[str]:
    if isinstance(values, str | bytes):
        raise NerkitError("this takes many texts, and was given one; put it in a list, or call the tagger")
    return map(_as_text, values, count())


def _as_text(value: object, index: int | None = None) -> str:
    if isinstance(value, str):
        return value
    kind = type(value).__name__
    # The last two are pandas' missing values, which cannot be compared.
    if value is None or (isinstance(value, Real) and value != value) or kind in ("NAType", "NaTType"):
        return ""
    item = "the text" if index is None else f"item {index}, counting from 0,"
    advice = "decode it first" if isinstance(value, bytes | bytearray) else "give a string, or None"
    raise NerkitError(f"{item} is of type {kind}; {advice}")


def _kind(content: str | Document) -> tuple[bool, bool]:
    """Whether it is raw text, and whether that is too long to be tagged at once."""
    return (True, len(content) > PART_CHARACTERS) if isinstance(content, str) else (False, False)


def _unlabelled(document: Document) -> Document:
    return Document([one.with_spans([]) for one in document.sentences], document.text, document.source)


def _opening(document: Document) -> str:
    """Enough of a document to tell its script."""
    return document.text or " ".join([" ".join(sentence.tokens) for sentence in document.sentences[:20]])
