"""Read a labelled file of any format. What the file holds decides how, and its name does not."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

from nerkit.documents import Corpus
from nerkit.errors import NerkitError
from nerkit.formats.jsonl import read_records
from nerkit.formats.layout import Layout
from nerkit.formats.options import ReadOptions
from nerkit.formats.predictions import gold_and_predicted_columns, predicted_columns
from nerkit.formats.records import looks_like_json, parse_records
from nerkit.formats.sheets import find_sheet, read_sheet
from nerkit.formats.sources import row_batches, source_name
from nerkit.formats.table import Table, add_misc_columns, read_column_table
from nerkit.formats.tags import build_corpus, read_tags

__all__ = ["ReadOptions", "read_corpus", "read_gold_and_predicted", "read_predictions"]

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
    return build_corpus(found, layout.token, layout.annotation(), options)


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
    gold = build_corpus(table, layout.token, list(map(layout.read, gold_columns)), options)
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
    table = _load(path, options)
    if isinstance(table, Corpus):
        return table
    try:
        layout = Layout(table, options)
    except NerkitError:
        layout = Layout(table, replace(options, token_column=None, tag_columns=()))
    return _as_prediction(layout, predicted_columns(layout, gold), gold, strict)


def _as_prediction(layout: Layout, indices: list[int], gold: Corpus, strict: bool) -> Corpus:
    table, token, options = layout.table, layout.token, layout.options
    columns = [read_tags(table, index, token, options, gold, strict) for index in indices]
    return build_corpus(table, token, columns, options)


def _load(path: str | Path, options: ReadOptions) -> Corpus | Table:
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
        found = read_records(records, options) if records else None
    elif sheet := find_sheet(head, options):
        found = read_sheet(list(lines), sheet, source)
    else:
        found = read_column_table(head, lines, source)
        add_misc_columns(found, options.tag_columns)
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
