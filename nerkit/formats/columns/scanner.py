"""Column files, CoNLL-U among them: from lines to blocks of rows, and from those to a table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise

from nerkit.errors import NerkitError, Problem
from nerkit.formats.columns.dialect import (
    CONLLU_NAMES,
    MARKER,
    ROW_ID,
    Dialect,
    between_blanks,
    is_metadata,
    is_sure_row,
)
from nerkit.formats.columns.table import CONLLU, DocumentStart, Table, declared_labels
from nerkit.formats.options import Column, ReadOptions
from nerkit.schemes import OUTSIDE, UNKNOWN, is_entity_tag

_DECLARATION = re.compile(r"#+ *(annotates|layers) *(?:=|(?<=annotates):)(.*)", re.IGNORECASE)
_MAYBE_NO_ROW = frozenset(["", "#", "-", " ", "\t"])  # first characters that call for a closer look
# CoNLL-U fields that count only if the user names them. Keeping them would take a fifth of the time.
_RARELY_READ = [index for index, name in enumerate(CONLLU_NAMES) if name not in ("form", "upos", "misc")]


def read_column_table(head: Sequence[str], lines: Iterable[str], source: str, options: ReadOptions) -> Table:
    """Read a column file in the dialect of its `head`. Unless it marks documents, each sentence is one."""
    dialect = Dialect.guess(head)
    kind = "tab-separated columns" if dialect.separator == "\t" else "space-separated columns"
    table = Table(source, kind, [[] for _ in range(dialect.width)])
    if dialect.conllu:
        table.kind, table.names = CONLLU, CONLLU_NAMES
    named = options.token_column or options.tag_columns or options.extra_columns
    unread = _RARELY_READ if dialect.conllu and not named else []

    scanner = Scanner(dialect, source)
    annotates, starts = None, False
    for block in scanner.feed(chain(lines, [""])):
        table.marked |= block.starts_document
        starts |= block.starts_document
        if "annotates" in block.declared:
            annotates = declared_labels(block.declared["annotates"])
        if "layers" in block.declared:
            table.layers = tuple(word for word in block.declared["layers"].split() if word.isdecimal())
        if block.rows:
            cells = list(zip(*block.rows, strict=True))
            for index in unread:
                cells[index] = ()
            table.add(cells, block.row_lines, starts, annotates)
            table.problems += block.problems
            starts = False
    if not dialect.tagged and dialect.width > 1 and 4 * len(table.problems) > len(table.lines):
        advice = "each line needs one token and its tag, and each the same number of columns"
        raise NerkitError(f"this is not a table of tags; {advice}", source, table.problems[0].line)
    if not table.marked:
        table.documents = list(_one_per_sentence(table))
    if dialect.conllu:
        _add_misc_columns(table, options.tag_columns)
    return table


def _add_misc_columns(table: Table, wanted: Iterable[Column]) -> None:
    """CoNLL-U corpora keep entities in MISC, as `name=B-PER`. Such a key can be named like a column."""
    misc = table.columns[CONLLU_NAMES.index("misc")]
    for name in (str(column).lower() for column in wanted):
        if name.isdecimal() or name in table.names:
            continue
        key = re.compile(rf"(?:^|\|){re.escape(name)}=([^|]+)", re.IGNORECASE)
        values = {cell: found[1] for cell in set(misc) if (found := key.search(cell))}
        if values:
            table.names = [*table.names, *[""] * (len(table.columns) - len(table.names)), name]
            table.columns.append([values.get(cell, OUTSIDE) for cell in misc])


def _one_per_sentence(table: Table) -> Iterator[DocumentStart]:
    for start, stop in pairwise([*table.documents, DocumentStart(len(table.edges) - 1, None)]):
        for sentence in range(start.sentence, stop.sentence):
            yield DocumentStart(sentence, start.annotates)


@dataclass(slots=True)
class Block:
    """A sentence's lines, from the comments above it to the blank line below. It may have no rows."""

    first_line: int
    lines: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    row_lines: list[int] = field(default_factory=list)
    starts_document: bool = False
    declared: dict[str, str] = field(default_factory=dict)  # `annotates` and `layers`, from comments
    problems: list[Problem] = field(default_factory=list)


class Scanner:
    """Cuts lines into blocks as they arrive. No block has more than `longest` lines, if that is given."""

    def __init__(self, dialect: Dialect, source: str, longest: int = 0) -> None:
        self._dialect = dialect
        self._source = source
        self._longest = longest
        self._block = Block(1)

    def feed(self, lines: Iterable[str]) -> Iterator[Block]:
        split, width, conllu = self._dialect.split, self._dialect.width, self._dialect.conllu
        block = self._block
        for number, line in enumerate(lines, block.first_line + len(block.lines)):
            if line[:1] in _MAYBE_NO_ROW and not (line and self._is_row(line)):
                marker = MARKER.match(line)
                if marker and block.rows:
                    yield block
                    block = self._block = Block(number)
                if marker:
                    block.starts_document = True
                elif found := _DECLARATION.match(line):
                    block.declared[found[1].lower()] = found[2].strip()
                ended = not line.strip(" \t")
            else:
                cells = split(line)
                # CoNLL-U's ranges and empty nodes, numbered like 1-2 and 1.1, are not tokens.
                if not conllu or cells[0].isdigit() or not ROW_ID.fullmatch(cells[0]):
                    block.rows.append(cells if len(cells) == width else self._mended(cells, line, number))
                    block.row_lines.append(number)
                ended = False
            block.lines.append(line)
            if ended or len(block.lines) == self._longest:
                yield block
                block = self._block = Block(number + 1)

    def finish(self) -> list[Block]:
        return [self._block] if self._block.lines else []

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
