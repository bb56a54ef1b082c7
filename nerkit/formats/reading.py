"""Read a labelled file of any format."""

from pathlib import Path

from nerkit.documents import Corpus
from nerkit.errors import NerkitError
from nerkit.formats.layout import Layout
from nerkit.formats.options import ReadOptions
from nerkit.formats.sources import row_batches, source_name
from nerkit.formats.table import read_column_table
from nerkit.formats.tags import build_corpus

__all__ = ["ReadOptions", "read_corpus"]

_DEFAULTS = ReadOptions()


def read_corpus(path: str | Path, options: ReadOptions = _DEFAULTS) -> Corpus:
    table = read_column_table(row_batches(path, options.encoding), source_name(path))
    if not table.lines:
        raise NerkitError("there are no sentences in this file", table.source)
    layout = Layout(table, options)
    return build_corpus(table, layout.token, layout.annotation(), options)
