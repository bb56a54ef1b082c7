"""A run's training and dev documents, read and checked before anything is learnt."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from nerkit.corpus.checks import check_data, common_task
from nerkit.corpus.file_names import training_files
from nerkit.corpus.splits import split_documents
from nerkit.documents import Corpus, Document, Sentence, Task, layers, sentences_of
from nerkit.errors import NerkitError
from nerkit.formats.options import ReadOptions
from nerkit.formats.reading import read_corpus
from nerkit.text.characters import by_character
from nerkit.text.tokenizer import Tokenizer
from nerkit.training.events import Listener, Problems

_HELD_OUT = 0.1
_MOST_HELD_OUT = 3000  # sentences; more would tell no more


@dataclass(frozen=True)
class Data:
    train: list[Document]
    dev: list[Document]
    task: Task
    tokenizer: Tokenizer
    extra_columns: tuple[int | str, ...] = ()

    @cached_property
    def sentences(self) -> list[Sentence]:
        return list(sentences_of(self.train))

    @cached_property
    def tokens(self) -> int:
        return sum(len(sentence.tokens) for sentence in sentences_of(self.train))

    @cached_property
    def labels(self) -> list[str]:
        return sorted({span.label for sentence in sentences_of(self.train) for span in sentence.spans})

    @cached_property
    def depth(self) -> int:
        return max(len(layers(sentence.spans)[0]) for sentence in sentences_of(self.train))

    def in_unit(self, unit: str) -> "Data":
        """The data as a model with this unit learns from it. Dev keeps its tokens, as `eval` would."""
        if unit == "word":
            return self
        return replace(self, train=list(map(by_character, self.train)), tokenizer=Tokenizer("character"))

    def checksum(self) -> int:
        checksum = 0
        for sentence in sentences_of([*self.train, *self.dev]):
            checksum = zlib.crc32(
                ascii((sentence.tokens, sentence.spans, sentence.columns)).encode(), checksum
            )
        return checksum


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
    problems = [problem for corpus in [*corpora, *dev_corpora] for problem in corpus.problems]
    tell(Problems(problems + check_data(train, held_out, task=task)))
    if not dev_corpora:
        train, held_out = _split(train, seed, tell)
    return Data(train, held_out, task, Tokenizer.like(sentences_of(train)), options.extra_columns)


def _split(documents: list[Document], seed: int, tell: Listener) -> tuple[list[Document], list[Document]]:
    share = min(_HELD_OUT, _MOST_HELD_OUT / sum(len(document.sentences) for document in documents))
    train, dev = split_documents(documents, (1 - share, share), seed)
    # A label must not be lost because all its examples were drawn for dev.
    learnt = {span.label for sentence in sentences_of(train) for span in sentence.spans}
    is_needed = [any(span.label not in learnt for s in each.sentences for span in s.spans) for each in dev]
    train += [document for document, needed in zip(dev, is_needed, strict=True) if needed]
    dev = [document for document, needed in zip(dev, is_needed, strict=True) if not needed]
    if not _has_spans(dev):
        tell("There is too little data to hold any out, so the dev scores are on the training data.")
        return documents, documents
    tell(f"With no --dev, {sum(len(document.sentences) for document in dev):,} sentences are held out.")
    return train, dev


def _has_spans(documents: Sequence[Document]) -> bool:
    return any(sentence.spans for sentence in sentences_of(documents))
