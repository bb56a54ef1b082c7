"""The one entry for reading: a file of any format, whole with its labels or as a stream to be tagged."""

import gc
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from nerkit.documents import Corpus, Document, Sentence, outside_in
from nerkit.errors import NerkitError, Problem
from nerkit.formats.columns.blocks import LONGEST, Block, ColumnFile, filled_table, streamed_documents
from nerkit.formats.columns.layout import Layout, have_language_codes, without_language_codes
from nerkit.formats.columns.predictions import gold_and_predicted_columns, predicted_columns
from nerkit.formats.columns.scanner import scan_columns
from nerkit.formats.columns.sheets import find_sheet, scan_sheet
from nerkit.formats.columns.table import Table
from nerkit.formats.columns.tags import TagColumn, read_tags
from nerkit.formats.columns.text_tables import TextTable, find_table, row_inputs
from nerkit.formats.detection import FORMAT_OF_SUFFIX, FORMATS, SAMPLE_LINES, detect
from nerkit.formats.inputs import Input, gathered
from nerkit.formats.json.labelled import read_records
from nerkit.formats.json.records import looks_like_json, parse_records
from nerkit.formats.lines import TextFile, suffix_of
from nerkit.formats.options import DEFAULTS, ReadOptions, check_choice
from nerkit.formats.prose import UNITS, text_inputs, unwrapped_inputs
from nerkit.formats.spans.texts import LabelledTexts, span_corpus
from nerkit.formats.wrapping import wrap_width
from nerkit.text.placement import crossing_problems

_LINE_END = re.compile("[\n\r]")
_TWO_LINES = re.compile(r"[\n\r]+[^\n\r]+[\n\r]")
_WHOLE_SENTENCE = re.compile(r"^(?!#|[ \t]*-DOCSTART-).*\S.*\n[ \t\r]*\n", re.MULTILINE)


class Stream(NamedTuple):
    """A file that is to be tagged. Only its top has been read so far."""

    file: TextFile
    format: str  # one of `FORMATS`
    batches: Iterator[list[Input]]  # whatever has arrived, so that no answer waits for more input
    reading: str = ""  # how it is read, in words, unless that is a line at a time or goes without saying
    columns: ColumnFile | None = None  # for "conll"
    table: TextTable | None = None  # for "csv"


def read_stream(
    path: str | Path, options: ReadOptions = DEFAULTS, format: str | None = None, unit: str | None = None
) -> Stream:
    """A file's documents without their labels, in flat memory.

    Without `format`, its name and its first lines decide, though a `unit` says that it is no table. Without
    `unit`, text is a document to a line unless it is hard-wrapped.
    """
    check_choice("input format", format, FORMATS)
    check_choice("unit", unit, UNITS)
    file, suffix = TextFile(path, options.encoding), suffix_of(path)
    named = FORMAT_OF_SUFFIX.get(suffix)
    is_plain = format is not None or (named in ("conll", "jsonl") and suffix != ".json")
    if format is None and unit and options.text_column is None:
        format = "text" if named in (None, "csv") else named
    format = format or detect(file.head(_LINE_END.search), suffix, options)

    columns = table = None
    arrivals: Iterable[Iterable[Input]]
    if format == "conll":
        columns = _columns(file, file.head(_WHOLE_SENTENCE.search), options, LONGEST)
        arrivals, reading = _token_inputs(columns, options), "" if is_plain else "CoNLL, a token to a row"
    elif format == "jsonl":
        arrivals, reading = _record_inputs(file, options), "" if is_plain else "JSON records"
    elif format == "csv":
        table = find_table(file.head(_TWO_LINES.search)[:SAMPLE_LINES], options.text_column, file.source)
        arrivals, reading = row_inputs(file, table), table.in_words()
    elif format == "html":
        from nerkit.formats.web_pages import page_inputs

        arrivals, reading = page_inputs(file, unit), "" if is_plain else "HTML, by its visible text"
    elif not unit and (width := wrap_width(file.head(_LINE_END.search))):
        arrivals, reading = unwrapped_inputs(file, width), "wrapped prose, a document for each paragraph"
    else:
        arrivals, reading = text_inputs(file, unit or "line"), ""
    return Stream(file, format, gathered(arrivals), reading, columns, table)


def _token_inputs(columns: ColumnFile, options: ReadOptions) -> Iterator[Iterable[Input]]:
    for whole in streamed_documents(columns, options):
        yield (
            Input(document, document.source, _first_row(blocks), blocks=blocks)
            for document, blocks in whole
            if blocks
        )


def _first_row(blocks: Sequence[Block]) -> int:
    return next((block.row_lines[0] for block in blocks if block.rows), blocks[0].first_line)


def _record_inputs(file: TextFile, options: ReadOptions) -> Iterator[Iterable[Input]]:
    key = options.text_column or options.token_column
    for records in parse_records(file.chunks(), file.source):
        yield (
            Input(one.content(key), one.source, one.line, one.fields, one.text_key(key)) for one in records
        )


def _columns(file: TextFile, head: list[str], options: ReadOptions, longest: int = 0) -> ColumnFile:
    sheet = find_sheet(head, options)
    return scan_sheet(file, head, *sheet, longest) if sheet else scan_columns(file, head, longest)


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
    """The documents of a column file, CoNLL-U, CSV or JSON."""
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
    """Text with spans is a corpus at once. Any other format gives a table, whose tags are yet to be found."""
    found = _contents(path, options, predicted)
    if isinstance(found, LabelledTexts):
        if options.extra_columns:
            advice = "use a column file"
            raise NerkitError(
                f"extra columns are needed, and text with spans has none; {advice}", found.source
            )
        found = span_corpus(found, options.task)
    if not (found.documents if isinstance(found, Corpus) else found.lines):
        raise NerkitError("there are no labelled sentences in this file", found.source)
    return found


def _contents(path: str | Path, options: ReadOptions, predicted: bool) -> LabelledTexts | Corpus | Table:
    file = TextFile(path, options.encoding)
    head = file.head()
    opening = "\n".join(head[:50])
    if "\0" in opening:
        raise NerkitError(
            "this is not text; unpack it, or if it is UTF-16 say so with --encoding", file.source
        )
    if looks_like_json(opening):
        records = list(chain.from_iterable(parse_records(file.chunks(), file.source)))
        return read_records(records, options, predicted) if records else Corpus([], file.source)
    return filled_table(_columns(file, head, options), options)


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
