"""CoNLL and JSONL input for tagging: batches of whole documents as they arrive, in flat memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from nerkit.documents import Document, Sentence, Task, sentences_of
from nerkit.formats.columns.dialect import CONLLU_NAMES, Dialect, is_sure_row
from nerkit.formats.columns.layout import find_token_column
from nerkit.formats.columns.scanner import Block, Scanner
from nerkit.formats.columns.table import column_index
from nerkit.formats.json.records import parse_line
from nerkit.formats.options import ReadOptions
from nerkit.formats.sources import BOM, line_batches, row_batches, source_name
from nerkit.formats.writing import tag_columns

# A document is cut at the first sentence end past this many tokens, and a sentence at this many lines.
LONGEST = 5000

_DEFAULTS = ReadOptions()


@dataclass(slots=True)
class ColumnBatch:
    documents: list[Document]  # may be empty, if only comments and markers came
    blocks: list[Block]
    separator: str

    def text(self, predicted: Sequence[Document], task: Task = "entities", depth: int = 1) -> str:
        """Every line of the batch, with the tags of `predicted` added to the rows, a column per layer."""
        sentences, join = sentences_of(predicted), self.separator.join
        written: list[str] = []
        for block in self.blocks:
            origin = len(written) - block.first_line  # from a line's number to its place in `written`
            written += block.lines
            if not block.rows:
                continue
            tags = tag_columns(next(sentences), task, depth)
            first, stop = origin + block.row_lines[0], origin + block.row_lines[-1] + 1
            if stop - first == len(block.rows):  # no comment lies among the rows
                written[first:stop] = map(join, zip(written[first:stop], *tags, strict=True))
            else:
                for number, *cells in zip(block.row_lines, *tags, strict=True):
                    written[origin + number] = join([written[origin + number], *cells])
        written.append("")
        return "\n".join(written)


def column_batches(path: str | Path, options: ReadOptions = _DEFAULTS) -> Iterator[ColumnBatch]:
    """Read a column file, with or without tags. Until a marker comes, each sentence is a document."""
    source = source_name(path)
    batches = row_batches(path, options.encoding)
    head: list[str] = []
    for lines in batches:  # wait for one whole sentence to judge the columns by
        head += lines
        first_row = next((index for index, line in enumerate(head) if is_sure_row(line)), len(head))
        if len(head) >= LONGEST or any(not line.strip(" \t") for line in head[first_row:]):
            break
    dialect = Dialect.guess(head)
    scanner = Scanner(dialect, source, LONGEST)
    blocks = list(scanner.feed(head))
    sample = [row for block in [*blocks, *scanner.finish()] for row in block.rows]
    gatherer = _Gatherer(dialect, sample, options, source)

    yield from gatherer.batch(blocks)
    for lines in batches:
        yield from gatherer.batch(list(scanner.feed(lines)))
    yield from gatherer.batch(scanner.finish(), last=True)


class _Gatherer:
    """Holds blocks back until their document is whole."""

    def __init__(self, dialect: Dialect, sample: list[list[str]], options: ReadOptions, source: str) -> None:
        names = CONLLU_NAMES if dialect.conllu else ()
        self._columns = [0]  # of the tokens, then of the extra inputs
        if sample:
            token = options.token_column or find_token_column(list(zip(*sample, strict=True)), names) + 1
            wanted = [token, *options.extra_columns]
            self._columns = [column_index(column, names, dialect.width, source) for column in wanted]
        self._separator, self._source = dialect.separator, source
        self._marked = False
        self._held: list[Block] = []
        self._size = 0

    def batch(self, blocks: list[Block], last: bool = False) -> Iterator[ColumnBatch]:
        whole: list[list[Block]] = []
        for block in blocks:
            if block.starts_document:
                self._marked = True
                whole.append(self._release())
            self._held.append(block)
            self._size += len(block.rows) or len(block.lines)
            if not self._marked or self._size >= LONGEST:
                whole.append(self._release())
        if last:
            whole.append(self._release())
        if released := list(chain.from_iterable(whole)):
            sentences = ([self._sentence(block) for block in group if block.rows] for group in whole)
            documents = [Document(group, source=self._source) for group in sentences if group]
            yield ColumnBatch(documents, released, self._separator)

    def _release(self) -> list[Block]:
        held, self._held, self._size = self._held, [], 0
        return held

    def _sentence(self, block: Block) -> Sentence:
        tokens, *extras = ([row[column] or " " for row in block.rows] for column in self._columns)
        return Sentence(tokens, columns=extras)


class Input(NamedTuple):
    """A JSONL record to tag. It has a `text` to be tokenised, or else a `document` of its own tokens."""

    fields: dict[str, Any]
    text: str | None
    document: Document | None


def record_batches(path: str | Path, options: ReadOptions = _DEFAULTS) -> Iterator[list[Input]]:
    """Read JSONL, a record to a line. Blank lines are passed over."""
    source, number = source_name(path), 0
    for lines in line_batches(path, options.encoding):
        batch = []
        for number, line in enumerate(lines, number + 1):  # noqa: B020
            if not line.strip(BOM + " \t"):
                continue
            record = parse_line(line, source, number)
            if (text := record.text(options.token_column)) is not None:
                batch.append(Input(record.fields, text, None))
            elif key := record.token_key(options.token_column):
                tokens = [token or " " for token in record.fields[key]]
                batch.append(Input(record.fields, None, Document([Sentence(tokens)] if tokens else [])))
            else:
                raise record.lacks_text()
        if batch:
            yield batch
