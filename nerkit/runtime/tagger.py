"""The tagger that `nerkit.load` gives: text or tokens in, entities out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count, groupby, islice
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np

from nerkit.crf.found import NOTHING, Found
from nerkit.documents import Document, Entity, Sentence, Span, Task, sentences_of
from nerkit.errors import NerkitError
from nerkit.models.catalogue import ENGLISH, Bundled
from nerkit.models.choice import guests, suited_to
from nerkit.models.names import bundled_source
from nerkit.models.source import Source, found_in
from nerkit.runtime.mixed import Mixed
from nerkit.runtime.parts import PART_CHARACTERS, Part, joined_up, parts_of
from nerkit.runtime.views import View, as_entities, as_sentences
from nerkit.runtime.workers import MOST_THREADS, Workers
from nerkit.text.batch import CHUNK_TOKENS, grouped, token_count
from nerkit.text.offsets import joined
from nerkit.text.tokens import Tokens
from nerkit.threads import in_order

if TYPE_CHECKING:
    from nerkit.rules.matcher import Rules

Result = TypeVar("Result")

BATCH_CHARACTERS = 120_000
_WORTH_THREADS = 8 * PART_CHARACTERS  # in one text


@dataclass(frozen=True)
class Tagger:
    """It can be shared by threads and pickled. A result depends on its document alone."""

    source: Source | None = None  # None stands for the bundled model that suits each document
    rules: "Rules | None" = None
    min_score: float = 0.0
    threads: int = 1
    only: frozenset[str] = frozenset()  # if there are any, entities with other labels are left out
    _bundled: dict[Bundled, Source] = field(default_factory=dict, repr=False, compare=False)
    _workers: Workers = field(default_factory=Workers, init=False, repr=False, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        """The bundled models that it has used go along, so that workers can share their tables."""
        return Tagger, (self.source, self.rules, self.min_score, self.threads, self.only, dict(self._bundled))

    def __call__(self, text: str | None) -> list[Entity]:
        """The entities of one document, with their scores."""
        return self.entities([_as_text(text)])[0]

    def stream(self, texts: Iterable[str | None]) -> Iterator[list[Entity]]:
        """The entities of each text, in order. It reads ahead to work in batches, which is much faster.

        A missing value, such as None or NaN, has no entities.
        """
        batches = grouped(_as_texts(texts), len, BATCH_CHARACTERS)
        return chain.from_iterable(in_order(self.entities, batches, self.threads))

    def analyse(self, texts: Iterable[str | None], scores: bool = True) -> list[Document]:
        """Each text split and tagged."""
        return self._all(grouped(_as_texts(texts), len, BATCH_CHARACTERS), scores)

    def predict(self, documents: Sequence[Document], scores: bool = True) -> list[Document]:
        """Documents with the same tokens, and predicted spans in place of any that they had."""
        return self._all(grouped(documents, token_count, CHUNK_TOKENS), scores)

    def tagged(self, contents: Iterable[str | Document], scores: bool = True) -> Iterator[Document]:
        """Texts as `analyse` gives them and documents as `predict` does, but in flat memory.

        The sentences of a very long text are tagged as they are gone through, which can be done only once.
        """
        for is_text, group in groupby(contents, lambda content: isinstance(content, str)):
            run: list[Any] = list(group)
            if is_text:
                for text, parts in zip(run, self.viewed(as_sentences, run, scores), strict=True):
                    sentences = chain.from_iterable(part() for part in parts)
                    yield Document(cast(Any, sentences) if _is_long(text) else list(sentences), text)
                continue
            found = self._run(_in_documents, run, scores, size=5 * sum(map(token_count, run)))
            for document, spans in zip(run, found, strict=True):
                tagged = list(map(Sentence.with_spans, document.sentences, spans))
                yield Document(tagged, document.text, document.source)

    def entities(self, texts: list[str], scores: bool = True) -> list[list[Entity]]:
        """Each text's entities, as one batch."""
        return [list(chain.from_iterable(parts)) for parts in self.viewed(as_entities, texts, scores)]

    def viewed(self, view: View[Result], texts: Iterable[str], scores: bool) -> Iterator[Iterable[Result]]:
        """For each text, what `view` makes of the arrays of its parts. Only a very long one has several."""
        for is_long, run in groupby(texts, _is_long):
            if is_long:
                yield from (self._by_parts(view, text, scores) for text in run)
                continue
            for batch in grouped(run, len, 2 * BATCH_CHARACTERS):
                yield from zip(self._run(_in_texts, batch, scores, view, size=sum(map(len, batch))))

    def sources_for(self, contents: Sequence[str | Document]) -> list[Source]:
        """The model that tags each text or document, but for any stretches in other scripts."""
        if self.source:
            return [self.source] * len(contents)
        hosts = suited_to([one if isinstance(one, str) else _opening(one) for one in contents])
        sources = {host: self._source_of(host) for host in set(hosts)}
        return list(map(sources.__getitem__, hosts))

    @property
    def labels(self) -> list[str]:
        """Every label that it can give, its rules' included, in alphabetical order."""
        # The other bundled models have no label that the English one lacks.
        source = self.source or self._source_of(ENGLISH)
        return sorted(
            self.only or set(source.crf.tagset.labels).union(self.rules.labels if self.rules else ())
        )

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

    def _source_of(self, model: Bundled) -> Source:
        return self._bundled.get(model) or self._bundled.setdefault(model, bundled_source(model))

    def _all(self, batches: Iterator[Sequence[str | Document]], scores: bool) -> list[Document]:
        def whole(batch: Sequence[str | Document]) -> list[Document]:
            return [Document(list(one.sentences), one.text, one.source) for one in self.tagged(batch, scores)]

        first = list(islice(batches, 2))
        threads = self.threads if len(first) > 1 else 1
        return list(chain.from_iterable(in_order(whole, chain(first, batches), threads)))

    def _run(self, *arguments: Any, size: int) -> list[Any]:
        if self.threads <= MOST_THREADS:
            return self._routed(*arguments)
        return self._workers.run(Tagger._routed, self, *arguments, size=size)

    def _routed(
        self, work: Callable[..., list[Result]], contents: Sequence[Any], *options: Any
    ) -> list[Result]:
        """Give each model its share, and put the results back in order."""
        sources, results = self.sources_for(contents), {}
        if len(set(sources)) == 1:
            return work(self, sources[0], contents, *options)
        for source in set(sources):
            share = [one for one, own in zip(contents, sources, strict=True) if own is source]
            results[source] = iter(work(self, source, share, *options))
        return [next(results[source]) for source in sources]

    def _by_parts(self, view: View[Result], text: str, scores: bool) -> Iterator[Result]:
        (source,) = self.sources_for([text])
        threads = min(self.threads, MOST_THREADS) if len(text) > _WORTH_THREADS else 1
        parts = in_order(partial(self._part, source, scores), parts_of(text, source.tokenizer), threads)
        return (view(*part)[0] for part in joined_up(parts))

    def _part(self, source: Source, scores: bool, tokens: Tokens) -> Part:
        if mixed := self._mixed(source, tokens):
            tokens = mixed.split(tokens)
        tokens, given = self.rules.cut_and_match(tokens) if self.rules else (tokens, NOTHING)
        find = mixed.found if mixed else partial(found_in, source)
        return tokens, self._wanted(find(tokens, scores or self.min_score > 0, given))

    def _mixed(self, source: Source, tokens: Tokens) -> Mixed | None:
        if self.source:
            return None
        host = next(model for model, own in list(self._bundled.items()) if own is source)
        stretches = guests(tokens, host)
        return Mixed(source, stretches, self._source_of) if stretches else None

    def _wanted(self, found: Found) -> Found:
        if self.only:
            found = found[np.isin(found.labels, list(self.only))]
        return found[found.scores >= self.min_score] if self.min_score and found.scores is not None else found


def _in_texts(
    tagger: Tagger, source: Source, texts: list[str], scores: bool, view: View[Result]
) -> list[Result]:
    return view(*tagger._part(source, scores, source.tokenizer.tokens(texts)))


def _in_documents(
    tagger: Tagger, source: Source, documents: list[Document], scores: bool
) -> list[list[list[Span]]]:
    documents = list(map(_unlabelled, documents))
    lengths = np.array([len(sentence.tokens) for sentence in sentences_of(documents)], int)
    given = Found.of(tagger.rules.match(documents), lengths) if tagger.rules else NOTHING
    scores = scores or tagger.min_score > 0
    may_be_mixed = not (
        tagger.source or all("".join(one.tokens).isascii() for one in sentences_of(documents))
    )
    if may_be_mixed and (mixed := tagger._mixed(source, tokens := Tokens.of(documents))):
        found = mixed.found(tokens, scores, given)
    else:
        found = found_in(source, documents, scores, given)
    spans = iter(tagger._wanted(found).by_sentence(lengths))
    return [list(islice(spans, len(document.sentences))) for document in documents]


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


def _is_long(text: str) -> bool:
    return len(text) > PART_CHARACTERS


def _unlabelled(document: Document) -> Document:
    return Document([one.with_spans([]) for one in document.sentences], document.text, document.source)


def _opening(document: Document) -> str:
    """Enough of a document to tell its language."""
    return document.text or " ".join([joined(sentence.tokens) for sentence in document.sentences[:20]])
