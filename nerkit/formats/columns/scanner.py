"""Column files, CoNLL-U among them: from lines to blocks of rows."""

import re
from collections.abc import Iterable, Iterator, Sequence

from nerkit.errors import NerkitError, Problem
from nerkit.formats.columns.blocks import Block, ColumnFile
from nerkit.formats.columns.dialect import (
    BOUNDARY,
    CONLLU_NAMES,
    MARKER,
    ROW_ID,
    Dialect,
    between_blanks,
    is_metadata,
    is_sure_row,
    with_whole_labels,
)
from nerkit.formats.columns.table import CONLLU, Table
from nerkit.formats.lines import TextFile
from nerkit.schemes import UNKNOWN, is_entity_tag

_DECLARATION = re.compile(r"#+ *(annotates|layers) *(?:=|(?<=annotates):)(.*)", re.IGNORECASE)
_MAYBE_NO_ROW = frozenset(["", "#", "-", " ", "\t"])  # first characters that call for a closer look


def scan_columns(file: TextFile, head: Sequence[str], longest: int = 0) -> ColumnFile:
    """Read a file in the dialect of its `head`. No block has more than `longest` lines, if that is given."""
    dialect = Dialect.guess(head)
    kind = "tab-separated columns" if dialect.separator == "\t" else "space-separated columns"
    table = Table(file.source, kind, [[] for _ in range(dialect.width)])
    if dialect.conllu:
        table.kind, table.names = CONLLU, CONLLU_NAMES
    arrivals = _Scanner(dialect, file.source, longest).arrivals(file.rows())
    return ColumnFile(table, dialect.separator, arrivals, doubtful=not dialect.tagged and dialect.width > 1)


class _Scanner:
    def __init__(self, dialect: Dialect, source: str, longest: int) -> None:
        self._dialect = dialect
        self._source = source
        self._longest = longest
        self._block = Block(1)
        self._spaced_labels: set[str] = set()

    def arrivals(self, batches: Iterable[list[str]]) -> Iterator[Iterable[Block]]:
        first = 1
        for lines in batches:
            yield self._blocks(lines, first)
            first += len(lines)
        yield [self._block]

    def _blocks(self, lines: list[str], first: int) -> Iterator[Block]:
        split, width, conllu = self._dialect.split, self._dialect.width, self._dialect.conllu
        block = self._block
        for number, line in enumerate(lines, first):
            ended = number - block.first_line + 1 == self._longest
            if line[:1] in _MAYBE_NO_ROW and not (line and self._is_row(line)):
                marker = MARKER.match(line)
                if marker and block.rows:
                    yield block
                    block = self._block = Block(number)
                if marker:
                    block.starts_document = True
                elif found := _DECLARATION.match(line):
                    block.declared[found[1].lower()] = found[2].strip()
                block.rest += line + "\n"
                ended |= not line.strip(" \t") or bool(BOUNDARY.match(line))
            else:
                cells = split(line)
                # CoNLL-U's ranges and empty nodes, numbered like 1-2 and 1.1, are not tokens.
                if conllu and not cells[0].isdigit() and ROW_ID.fullmatch(cells[0]):
                    block.rest += line + "\n"
                else:
                    block.add(
                        cells if len(cells) == width else self._mended(cells, line, number), line, number
                    )
            if ended:
                yield block
                block = self._block = Block(number + 1)

    def _is_row(self, line: str) -> bool:
        """A line that starts with `#` is a row if it looks like the other rows, and otherwise a comment."""
        if line[:1] != "#":
            return is_sure_row(line)
        dialect = self._dialect
        if dialect.indexed or ("\t" not in line and is_metadata(line)):
            return False
        in_sentence = bool(self._block.rows)
        cells = dialect.split(line.rstrip(" \t"))
        cells = cells if len(cells) > 1 else between_blanks(line)
        hashtag = line[1:2].isalnum()
        if len(cells) == 1:  # a token, even if it lacks its tag; or a rule of hashes, or a title
            return dialect.width == 1 or in_sentence or (hashtag and self._block.first_line > 1)
        if not dialect.last < len(cells) <= dialect.width:
            return hashtag and in_sentence
        tag = cells[dialect.last].strip()
        if in_sentence or tag == UNKNOWN or is_entity_tag(tag):
            return True
        # Without prefixes any word may be a tag, but `# note` and `# 12` are likelier to be comments.
        return not dialect.prefixed and (line[1] != " " or tag.isupper() or not tag.isalnum())

    def _mended(self, cells: list[str], line: str, number: int) -> list[str]:
        """A row with the right number of cells. A tag that it lacks is left empty, to be refused later."""
        dialect = self._dialect
        width, spaced = dialect.width, dialect.spaced
        extra = len(cells) - width
        if extra > 0 and not "".join(cells[width:]).strip():
            return cells[:width]
        if not spaced and len(retyped := between_blanks(line)) == width and is_entity_tag(retyped[-1]):
            return retyped
        if spaced and extra == -1 and line[0] in " \t":
            return [" ", *cells]
        if spaced and width - 1 in dialect.tagged and len(whole := with_whole_labels(cells)) == width:
            label = next(cell for cell in whole if " " in cell)[2:]
            if label not in self._spaced_labels:
                self._spaced_labels.add(label)
                message = f"{label!r} is read as one label"
                self._block.problems.append(Problem("label with spaces", message, self._source, number))
            return whole
        ends_in_tags = len(dialect.tagged) > 1 and dialect.last == width - 1
        if ends_in_tags and not spaced and len(cells) - 1 not in dialect.tagged:
            # Predictions added to ragged rows are last in each.
            return [*(cells[:-1] + [""] * width)[: width - 1], cells[-1]]
        token = 1 if dialect.indexed or 0 in dialect.tagged else 0
        if spaced and extra > 0:
            words = cells[token : token + extra + 1]
            if width > 1 and any(map(is_entity_tag, words[1:])):
                message = f"this row has {len(cells)} columns and most have {width}; give every row the same"
                raise NerkitError(message, self._source, number)
            kind, message = "token with spaces", f"{' '.join(words)!r} is read as one token"
            cells = [*cells[:token], " ".join(words), *cells[token + extra + 1 :]]
        else:
            kind, message = "ragged row", f"{len(cells)} columns, not {width}; they are counted from the left"
        self._block.problems.append(Problem(kind, message, self._source, number))
        return (cells + [""] * width)[:width]
