"""A run's training and dev documents, read and checked before anything is learnt."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nerkit.corpus.checks import NAMES_ALONE, check_data, common_task, is_list_of_names
from nerkit.corpus.file_names import training_files
from nerkit.corpus.splits import split_documents, wording
from nerkit.documents import Corpus, Document, Sentence, Task, layers, sentences_of
from nerkit.errors import NerkitError
from nerkit.formats.options import ReadOptions
from nerkit.formats.reading import read_corpus
from nerkit.text.characters import by_character
from nerkit.text.tokenizer import Tokenizer
from nerkit.training.events import Listener, Problems

# So many sentences of so many are held out. Fewer than ten give no score, and more than 3,000 no better one.
_SENTENCES, _HELD_OUT = (50, 500, 1000, 30_000), (10, 100, 100, 3000)
_FEWEST_ENTITIES = 5


class Pool(NamedTuple):
    """Documents of which each epoch draws a fresh share."""

    documents: list[Document]
    share: float = 1.0

    @classmethod
    def giving(cls, documents: list[Document], tokens: float) -> "Pool":
        """The pool that gives an epoch about so many tokens, or all that it has."""
        return cls(documents, min(tokens / max(_tokens(documents), 1), 1))


NO_POOL = Pool([])


@dataclass(frozen=True)
class Data:
    train: list[Document]
    dev: list[Document]
    task: Task
    tokenizer: Tokenizer
    extra_columns: tuple[int | str, ...] = ()
    files: Sequence[str | Path] = ()  # of `train`
    whole: list[Document] = field(default_factory=list)  # all the labelled data, if dev was held out from it
    rehearsed: Pool = NO_POOL  # labelled by the starting model
    taught: Pool = NO_POOL  # raw text, labelled by a model of the run

    @property
    def pools(self) -> list[Pool]:
        return [Pool(self.train), self.rehearsed, self.taught]

    @cached_property
    def epoch_tokens(self) -> int:
        return round(sum(pool.share * _tokens(pool.documents) for pool in self.pools))

    @cached_property
    def sentences(self) -> list[Sentence]:
        return list(sentences_of(self.train))

    @cached_property
    def tokens(self) -> int:
        return _tokens(self.train)

    @cached_property
    def labels(self) -> list[str]:
        return sorted({span.label for sentence in sentences_of(self.train) for span in sentence.spans})

    @cached_property
    def depth(self) -> int:
        return max(len(layers(sentence.spans)[0]) for sentence in sentences_of(self.train))

    def read_by(self, tokenizer: Tokenizer) -> "Data":
        """The data as a model with this tokeniser learns from it. Dev keeps its tokens, as `eval` would."""
        if tokenizer.unit == "word":
            return self

        def split(documents: list[Document]) -> list[Document]:
            return [by_character(document, tokenizer.spaces) for document in documents]

        return replace(self, train=split(self.train), whole=split(self.whole), tokenizer=tokenizer)


def checksum(documents: Sequence[Document]) -> int:
    total = 0
    for sentence in sentences_of(documents):
        total = zlib.crc32(ascii((sentence.tokens, sentence.spans, sentence.columns)).encode(), total)
    return total


def read_data(
    files: Sequence[str | Path], dev: str | Path | None, options: ReadOptions, seed: int, tell: Listener
) -> Data:
    def read(path: str | Path) -> Corpus:
        tell(corpus := read_corpus(path, options))
        return corpus

    paths, found_dev = training_files(files)
    if not paths:
        raise NerkitError("name at least one file to train on")
    corpora = [read(path) for path in paths]
    dev_corpora = [read(path) for path in [dev or found_dev] if path]
    task = common_task([*corpora, *dev_corpora])
    train = [document for corpus in corpora for document in corpus.documents if document.sentences]
    held_out = [document for corpus in dev_corpora for document in corpus.documents]
    for documents, path in [(train, paths[0]), *((held_out, corpus.source) for corpus in dev_corpora)]:
        if not _has_spans(documents):
            raise NerkitError("nothing is labelled here; is the right column read? See --tag-column", path)
    if is_list_of_names(train):
        raise NerkitError(NAMES_ALONE, paths[0])
    problems = [problem for corpus in [*corpora, *dev_corpora] for problem in corpus.problems]
    tell(Problems(problems + check_data(train, held_out, task=task)))
    data = Data(train, held_out, task, Tokenizer.like(sentences_of(train)), options.extra_columns, paths)
    return data if dev_corpora else _with_dev_held_out(data, seed, tell)


def _with_dev_held_out(data: Data, seed: int, tell: Listener) -> Data:
    distinct = len(set(map(wording, data.sentences)))
    if distinct < _SENTENCES[0]:
        return data
    share = float(np.interp(distinct, _SENTENCES, _HELD_OUT)) / distinct
    train, dev = split_documents(data.train, (1 - share, share), seed)
    # Copies count once, and a label must not be lost because all its examples were drawn for dev.
    dev = list({tuple(map(wording, document.sentences)): document for document in dev}.values())
    learnt = {span.label for sentence in sentences_of(train) for span in sentence.spans}

    def part(is_needed: bool) -> list[Document]:
        kept = (
            [s for s in each.sentences if any(x.label not in learnt for x in s.spans) == is_needed]
            for each in dev
        )
        pairs = zip(dev, kept, strict=True)
        # Raw text is scored whole, so a document that has lost sentences goes without it.
        return [
            each if own == each.sentences else replace(each, sentences=own, text=None)
            for each, own in pairs
            if own
        ]

    train, dev = train + part(is_needed=True), part(is_needed=False)
    held_out = list(sentences_of(dev))
    if len(held_out) < _HELD_OUT[0] or sum(len(each.spans) for each in held_out) < _FEWEST_ENTITIES:
        return data
    tell(f"With no --dev, {len(held_out):,} sentences are held out to score the model, and learnt last.")
    return replace(data, train=train, dev=dev, whole=data.train)


def _has_spans(documents: Sequence[Document]) -> bool:
    return any(sentence.spans for sentence in sentences_of(documents))


def _tokens(documents: Sequence[Document]) -> int:
    return sum(len(sentence.tokens) for sentence in sentences_of(documents))
