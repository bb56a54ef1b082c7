"""Read a labelled file of any format. What the file holds decides how, and its name does not."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path

from nerkit.documents import Corpus, Document, Sentence, outside_in
from nerkit.errors import NerkitError, Problem
from nerkit.formats.columns.layout import Layout
from nerkit.formats.columns.predictions import gold_and_predicted_columns, predicted_columns
from nerkit.formats.columns.scanner import read_column_table
from nerkit.formats.columns.sheets import find_sheet, read_sheet
from nerkit.formats.columns.table import Table
from nerkit.formats.columns.tags import TagColumn, read_tags
from nerkit.formats.json.labelled import read_records
from nerkit.formats.json.records import looks_like_json, parse_records
from nerkit.formats.options import ReadOptions
from nerkit.formats.sources import row_batches, source_name
from nerkit.text.placement import crossing_problems

_DEFAULTS = ReadOptions()
_HEAD_LINES = 3000  # what the format and the dialect are judged by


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
def read_corpus(path: str | Path, options: ReadOptions = _DEFAULTS) -> Corpus:
    """The documents of a column file, CoNLL-U, CSV or JSON."""
    found = _load(path, options)
    if isinstance(found, Corpus):
        return found
    layout = Layout(found, options)
    return _corpus(layout, layout.annotation())


@_collector_paused()
def read_gold_and_predicted(
    path: str | Path, options: ReadOptions = _DEFAULTS, strict: bool = False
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
    path: str | Path, gold: Corpus, options: ReadOptions = _DEFAULTS, strict: bool = False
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
    """Text with spans is a corpus at once. Any other format gives a table, whose tags are yet to be found."""
    source = source_name(path)
    batches = row_batches(path, options.encoding)
    head = _head(batches)
    lines = chain(head, chain.from_iterable(batches))
    head = head[:_HEAD_LINES]
    opening = "\n".join(line[:10_000] for line in head[:50])
    if "\0" in opening:
        raise NerkitError("this is not text; unpack it, or if it is UTF-16 say so with --encoding", source)

    found: Corpus | Table | None
    if looks_like_json(opening):
        records = list(parse_records("\n".join(lines), source))
        if predicted:  # `nerkit tag` keeps gold's keys beside its own entities
            options = replace(options, tag_columns=())
        found = read_records(records, options) if records else None
    elif sheet := find_sheet(head, options):
        found = read_sheet(list(lines), sheet, source)
    else:
        found = read_column_table(head, lines, source, options)
    if found is None or not found.documents:
        raise NerkitError("there are no labelled sentences in this file", source)
    return found


def _head(batches: Iterator[list[str]]) -> list[str]:
    head: list[str] = []
    for lines in batches:
        head += lines
        if len(head) >= _HEAD_LINES:
            break
    return head


def _corpus(layout: Layout, tagged: Sequence[TagColumn]) -> Corpus:
    """The documents of a table, with the spans of one column, or of several that are layers."""
    table, outer = layout.table, tagged[0]
    problems = [*table.problems, *chain.from_iterable(column.problems for column in tagged)]
    tokens = table.columns[layout.token]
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

    edges = pairwise([*(start.sentence for start in table.documents), len(sentences)])
    documents = [
        Document(sentences[first:stop], source=table.source, annotates=start.annotates)
        for start, (first, stop) in zip(table.documents, edges, strict=True)
    ]
    in_words = layout.in_words([column.index for column in tagged])
    return Corpus(documents, table.source, outer.task, outer.scheme, in_words, problems, table.marked)
