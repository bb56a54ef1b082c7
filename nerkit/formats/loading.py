"""Which reader a labelled file needs, by its first bytes, its name and its first lines."""

from itertools import chain
from pathlib import Path

from nerkit.documents import Corpus
from nerkit.errors import NerkitError
from nerkit.formats.columns.blocks import filled_table
from nerkit.formats.columns.sheets import column_file
from nerkit.formats.columns.table import Table
from nerkit.formats.json.labelled import read_records
from nerkit.formats.json.parquet import parquet_records
from nerkit.formats.json.records import Record, looks_like_json, parse_records
from nerkit.formats.lines import TextFile, source_name
from nerkit.formats.options import ReadOptions
from nerkit.formats.signatures import DOC_BIN, PARQUET, kind_of_file
from nerkit.formats.spans.brat import annotation_files, is_standoff, read_brat
from nerkit.formats.spans.doc_bin import read_doc_bin
from nerkit.formats.spans.pubtator import is_pubtator, read_pubtator
from nerkit.formats.spans.texts import LabelledTexts, span_corpus
from nerkit.formats.spans.webanno import is_webanno, read_webanno


def load(path: str | Path, options: ReadOptions, predicted: bool = False) -> Corpus | Table:
    """Text with spans is a corpus at once. Any other format gives a table, whose tags are yet to be found."""
    found = _contents(path, options, predicted)
    if isinstance(found, LabelledTexts) and options.extra_columns:
        message = "extra columns are needed, and text with spans has none; use a column file"
        raise NerkitError(message, found.source)
    loaded = span_corpus(found, options.task) if isinstance(found, LabelledTexts) else found
    if not (loaded.documents if isinstance(loaded, Corpus) else loaded.lines):
        raise NerkitError("there are no labelled sentences in this file", found.source)
    return loaded


def _contents(path: str | Path, options: ReadOptions, predicted: bool) -> LabelledTexts | Table:
    kind = kind_of_file(path)
    if kind == DOC_BIN:
        return read_doc_bin(path, options)
    if kind == PARQUET:
        return _from_records(parquet_records(path, options), path, options, predicted)
    if annotation_files(path):
        return read_brat(path, options.encoding)
    file = TextFile(path, options.encoding)
    head = file.head()
    opening = "\n".join(head[:50])
    if "\0" in opening:
        raise NerkitError(
            "this is not text; unpack it, or if it is UTF-16 say so with --encoding", file.source
        )
    if looks_like_json(opening):
        records = list(chain.from_iterable(parse_records(file.chunks(), file.source)))
        return _from_records(records, path, options, predicted)
    if is_webanno(head):
        return read_webanno(file, options)
    if is_pubtator(head):
        return read_pubtator(file)
    if is_standoff(head):
        advice = "name it NAME.ann, and put its text beside it in NAME.txt"
        raise NerkitError(f"these are brat's annotations; {advice}", file.source)
    return filled_table(column_file(file, head, options), options)


def _from_records(
    records: list[Record], path: str | Path, options: ReadOptions, predicted: bool
) -> LabelledTexts | Table:
    return read_records(records, options, predicted) if records else LabelledTexts(source_name(path), "")
