"""The tagger that `nerkit.load` gives: text or tokens in, entities out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any, TypeVar

from nerkit.documents import Document, Entity, Sentence, Task, sentences_of
from nerkit.models.catalogue import suited_to
from nerkit.models.names import bundled_source
from nerkit.models.source import Source, find_spans
from nerkit.runtime.parts import PART_CHARACTERS, entities_only, parts_of
from nerkit.text.batch import grouped
from nerkit.threads import in_order

if TYPE_CHECKING:
    from nerkit.rules.matcher import Rules

Item = TypeVar("Item")


@dataclass(frozen=True)
class Tagger:
    """It can be shared by threads and pickled. A result depends on its document alone."""

    source: Source | None = None  # None stands for the bundled model that suits each document
    rules: "Rules | None" = None
    min_score: float = 0.0
    threads: int = 1

    def __call__(self, text: str) -> list[Entity]:
        """The entities of one document, with their scores."""
        return self.analyse([text], all_tokens=False)[0].entities()

    def stream(self, texts: Iterable[str]) -> Iterator[list[Entity]]:
        """The entities of each text, in order. It reads ahead to work in batches, which is much faster."""

        def entities(batch: list[str]) -> list[list[Entity]]:
            return [document.entities() for document in self.analyse(batch, all_tokens=False)]

        if isinstance(texts, str):
            raise TypeError("stream takes many texts; for one, call the tagger")
        return chain.from_iterable(in_order(entities, grouped(texts, len, PART_CHARACTERS), self.threads))

    def analyse(self, texts: Sequence[str], scores: bool = True, all_tokens: bool = True) -> list[Document]:
        """Each text split and tagged. Without `all_tokens`, a very long one keeps just its entities."""
        documents = [Document([], text) for text in texts]
        for number, sentences in self.sentences(texts, scores):
            is_whole = all_tokens or len(texts[number]) <= PART_CHARACTERS
            documents[number].sentences += sentences if is_whole else entities_only(sentences)
        return documents

    def sentences(self, texts: Sequence[str], scores: bool = True) -> Iterator[tuple[int, list[Sentence]]]:
        """Each text's number and tagged sentences, in order. A very long text comes in several parts."""
        done = 0
        for is_long, run in groupby(texts, lambda text: len(text) > PART_CHARACTERS):
            for batch in grouped(run, len, 2 * PART_CHARACTERS):
                if is_long:
                    for number, text in enumerate(batch, done):
                        yield from ((number, part) for part in self._parts(text, scores))
                else:
                    tagged = self._routed(
                        batch, str, lambda model, own: self._split_and_tag(model, own, scores)
                    )
                    yield from enumerate((document.sentences for document in tagged), done)
                done += len(batch)

    def predict(self, documents: Sequence[Document], scores: bool = True) -> list[Document]:
        """Documents with the same tokens, and predicted spans in place of any that they had."""
        fresh = [
            Document(
                [sentence.with_spans([]) for sentence in document.sentences], document.text, document.source
            )
            for document in documents
        ]
        return self._routed(fresh, _opening, lambda model, own: self._tag(model, own, scores))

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

    def _routed(
        self,
        items: Sequence[Item],
        text_of: Callable[[Item], str],
        work: Callable[[Source, Sequence[Item]], list[Document]],
    ) -> list[Document]:
        """Give each model its share of the items, and put the results back in order."""
        if self.source:
            return work(self.source, items)
        suited = [suited_to(text_of(item)) for item in items]
        results = {}
        for model in set(suited):
            share = [item for item, own in zip(items, suited, strict=True) if own == model]
            results[model] = iter(work(bundled_source(model), share))
        return [next(results[model]) for model in suited]

    def _parts(self, text: str, scores: bool) -> Iterator[list[Sentence]]:
        model = self.source or bundled_source(suited_to(text))
        return parts_of(text, lambda part: self._split_and_tag(model, [part], scores)[0].sentences)

    def _split_and_tag(self, model: Source, texts: Sequence[str], scores: bool) -> list[Document]:
        return self._tag(model, model.tokenizer.split(texts), scores)

    def _tag(self, model: Source, documents: Sequence[Document], scores: bool) -> list[Document]:
        """Fill in the spans of documents that have none yet."""
        scores = scores or self.min_score > 0
        given = self.rules.match(documents) if self.rules else []
        if scores:
            given = [[span._replace(score=1.0) for span in spans] for spans in given]
        found = find_spans(model, documents, scores, given)
        if self.min_score:
            found = [[span for span in spans if (span.score or 0) >= self.min_score] for spans in found]
        for sentence, spans in zip(sentences_of(documents), found, strict=True):
            sentence.spans = spans
        return list(documents)


def _opening(document: Document) -> str:
    """Enough of a document to tell its script."""
    return document.text or " ".join([" ".join(sentence.tokens) for sentence in document.sentences[:20]])
