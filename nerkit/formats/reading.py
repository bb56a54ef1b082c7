"""The one entry for reading: a file of any format, whole with its labels or as a stream to be tagged."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

from nerkit.documents import Corpus, Document, Sentence, outside_in
from nerkit.errors import NerkitError, Problem
from nerkit.formats.columns.layout import Layout, have_language_codes, without_language_codes
from nerkit.formats.columns.predictions import gold_and_predicted_columns, predicted_columns
from nerkit.formats.columns.table import Table
from nerkit.formats.columns.tags import TagColumn, read_tags
from nerkit.formats.options import DEFAULTS, ReadOptions
from nerkit.formats.streams import Stream, read_stream
from nerkit.text.placement import crossing_problems

__all__ = ["Stream", "read_corpus", "read_gold_and_predicted", "read_predictions", "read_stream"]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes millions of objects and no cycles, so looking for cycles only slows it."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_collector_paused()
def read_corpus(path: str | Path, options: ReadOptions = DEFAULTS) -> Corpus:
    """The documents of a labelled file in any format, or of a folder of brat files."""
    found = _load(path, options)
    if isinstance(found, Corpus):
        return found
    layout = Layout(found, options)
    return _corpus(layout, layout.annotation())


@_collector_paused()
def read_gold_and_predicted(
    path: str | Path, options: ReadOptions = DEFAULTS, strict: bool = False
) -> tuple[Corpus, Corpus]:
    """Both readings of a file that has gold and predicted tags side by side."""
    table = _load(path, options)
    if isinstance(table, Corpus):
        raise NerkitError(
            "this file has spans, not gold and predicted tags; give --model or --pred", table.source
        )
    layout = Layout(table, options)
    gold_columns, predicted = gold_and_predicted_columns(layout)
    gold = _corpus(layout, list(map(layout.read, gold_columns)))
    table.problems = []  # gold has them
    return gold, _as_prediction(layout, predicted, gold, strict)


@_collector_paused()
def read_predictions(
    path: str | Path, gold: Corpus, options: ReadOptions = DEFAULTS, strict: bool = False
) -> Corpus:
    """A file of predictions for `gold`, with its own tokens and documents.

    `options` are gold's, and the columns that they name count only if this file has them. With `strict`,
    an entity whose tags are illegal is left out.
    """
    options = replace(options, task=gold.task, extra_columns=())
    table = _load(path, options, predicted=True)
    if isinstance(table, Corpus):
        return table
    try:
        layout = Layout(table, options)
    except NerkitError:
        layout = Layout(table, replace(options, token_column=None, tag_columns=()))
    return _as_prediction(layout, predicted_columns(layout, gold), gold, strict)


def _as_prediction(layout: Layout, indices: list[int], gold: Corpus, strict: bool) -> Corpus:
    columns = [
        read_tags(layout.table, index, layout.token, layout.options, gold, strict) for index in indices
    ]
    return _corpus(layout, columns)


def _load(path: str | Path, options: ReadOptions, predicted: bool = False) -> Corpus | Table:
    from nerkit.formats.loading import load  # tagging starts sooner without the labelled formats

    return load(path, options, predicted)


def _corpus(layout: Layout, tagged: Sequence[TagColumn]) -> Corpus:
    """The documents of a table, with the spans of one column, or of several that are layers."""
    table, outer = layout.table, tagged[0]
    problems = [*table.problems, *chain.from_iterable(column.problems for column in tagged)]
    tokens = table.columns[layout.token]
    if have_language_codes(tokens):
        message = f"each token starts with a code, as {tokens[0][:40]!r} does, and is read without it"
        problems.append(Problem("language codes", message, table.source, table.lines[0]))
        tokens = without_language_codes(tokens)
    if "" in tokens:
        empty = (line for line, text in zip(table.lines, tokens, strict=True) if not text)
        problems += [Problem("empty token", "it is read as a space", table.source, line) for line in empty]
        tokens = [text or " " for text in tokens]
    extras = [table.columns[table.index(column)] for column in layout.options.extra_columns]

    sentences = []
    for number, (start, stop) in enumerate(table.sentences()):
        sentence = Sentence(tokens[start:stop], outer.spans[number], lines=table.lines[start:stop])
        sentence.unknown = outer.unknown.get(number, ())
        if extras:
            sentence.columns = [column[start:stop] for column in extras]
        if len(tagged) > 1:
            spans = chain.from_iterable(column.spans[number] for column in tagged)
            sentence.spans = outside_in(dict.fromkeys(spans))
            problems += crossing_problems(sentence, table.source)
        sentences.append(sentence)

    documents = [
        Document(sentences[first:stop], source=table.source, annotates=table.annotates[first])
        for first, stop in table.documents()
    ]
    in_words = layout.in_words([column.index for column in tagged])
    return Corpus(documents, table.source, outer.task, outer.scheme, in_words, problems, bool(table.starts))
