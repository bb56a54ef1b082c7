"""The lines of a column file: which are rows, comments and markers, and where a row's cells end."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from nerkit.errors import NerkitError, Problem
from nerkit.schemes import OUTSIDE, UNKNOWN, is_entity_tag

DOCSTART = "-DOCSTART-"
CONLLU_NAMES = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")

_MARKER = re.compile(r"[ \t]*-DOCSTART-|#\s*newdoc(\s+id\b.*|\s*)$")
_METADATA = re.compile(r"#+ *([^\W\d][\w.:-]*(?: id)?) *(?:=|(?<=annotates):)(.*)|# newpar *$")
_ENDS_IN_TAG = re.compile(r"^[^=]* (O|[BISU]-\S+) *$")
_SPACES_THEN_TAB = re.compile(r"\S+( \S+)+(\t\S+)+")
ROW_ID = re.compile(r"\d+([-.]\d+)?")
_MAYBE_NO_ROW = frozenset(["", "#", "-", " ", "\t"])  # first characters that call for a closer look

# Not `str.split()`, since a no-break or ideographic space can be a token.
_between_blanks = re.compile(r"[^ \t]+").findall
_between_tabs = re.compile(r"\t+").split
_between_padded_tabs = re.compile(r" *\t *").split


def _at_tabs(line: str) -> list[str]:
    return line.split("\t")


def _at_spaces(line: str) -> list[str]:
    """As `_between_blanks`, and quicker for the usual row."""
    cells = line.split(" ")
    return _between_blanks(line) if "" in cells or "\t" in line else cells


@dataclass(frozen=True, slots=True)
class Dialect:
    split: Callable[[str], list[str]]
    separator: str
    width: int
    indexed: bool  # rows start with a number
    tagged: tuple[int, ...]  # the columns that plainly hold entity tags
    prefixed: bool  # some of those tags are like `B-PER`
    last: int  # the last of those columns, or else the last that is filled

    @property
    def conllu(self) -> bool:
        return self.indexed and self.separator == "\t" and self.width >= len(CONLLU_NAMES)

    @classmethod
    def guess(cls, lines: Sequence[str]) -> "Dialect":
        """The dialect that most of these lines follow."""
        sample = list(filter(is_sure_row, lines))
        if not sample:
            sample = [line for line in lines if "\t" in line.strip() or _ENDS_IN_TAG.search(line)] or [""]
        tabs = 2 * sum("\t" in line.strip(" ") for line in sample) >= len(sample)
        split = _guess_tab_split(sample) if tabs else _at_spaces
        rows = list(map(split, sample))
        # On a tie, a row that ends in a tag is whole and a longer one has a token with spaces.
        whole = sorted(len(row) for row in rows if len(row) > 1 and is_entity_tag(row[-1]))
        widths = whole if 2 * len(whole) >= len(rows) else sorted(map(len, rows), reverse=True)
        width = max(1, Counter(widths).most_common(1)[0][0])

        columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
        tagged = tuple(i for i, cells in enumerate(columns) if width > 1 and _are_tags(cells))
        prefixed = any(is_entity_tag(cell) and cell != OUTSIDE for i in tagged for cell in set(columns[i]))
        last = max(tagged or [i for i, cells in enumerate(columns) if any(cells)], default=0)
        indexed = width - len(tagged) > 1 and all(map(ROW_ID.fullmatch, columns[0]))
        return cls(split, "\t" if tabs or width == 1 else " ", width, indexed, tagged, prefixed, last)


def is_sure_row(line: str) -> bool:
    """Whether a line is a row in any dialect."""
    return bool(line.strip(" \t")) and line[0] != "#" and not _MARKER.match(line)


def is_metadata(line: str) -> bool:
    return bool(_METADATA.match(line) or _MARKER.match(line))


def _are_tags(cells: Sequence[str]) -> bool:
    return 10 * sum(cell == UNKNOWN or is_entity_tag(cell) for cell in cells) >= 9 * len(cells)


def _guess_tab_split(sample: list[str]) -> Callable[[str], list[str]]:
    def regular(split: Callable[[str], list[str]]) -> int:
        return max(Counter(len(split(line)) for line in sample).values())

    if 2 * sum(" \t" in line or "\t " in line for line in sample) > len(sample):
        return _between_padded_tabs
    spaced = len(sample) > 3 and all(_SPACES_THEN_TAB.fullmatch(line) for line in sample)
    if spaced and regular(_between_blanks) == len(sample):
        return _at_spaces  # a tab before the tag, spaces between the other columns
    return _between_tabs if regular(_between_tabs) > regular(_at_tabs) else _at_tabs


@dataclass(slots=True)
class Block:
    """A sentence's lines, from the comments above it to the blank line below. It may have no rows."""

    first_line: int
    lines: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    row_lines: list[int] = field(default_factory=list)
    starts_document: bool = False
    metadata: dict[str, str] = field(default_factory=dict)  # from comments like `# key = value`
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
                marker = _MARKER.match(line)
                if marker and block.rows:
                    yield block
                    block = self._block = Block(number)
                if marker:
                    block.starts_document = True
                elif (found := _METADATA.match(line)) and found[1]:
                    block.metadata[found[1].lower()] = found[2].strip()
                ended = not line.strip(" \t")
            else:
                cells = split(line)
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
        if line[:1] != "#":
            return is_sure_row(line)
        dialect, in_sentence = self._dialect, bool(self._block.rows)
        if dialect.indexed or ("\t" not in line and is_metadata(line)):
            return False
        cells = dialect.split(line.rstrip(" \t"))
        cells = cells if len(cells) > 1 else _between_blanks(line)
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
        width, spaced = dialect.width, dialect.split is _at_spaces
        extra = len(cells) - width
        if extra > 0 and not "".join(cells[width:]).strip():
            return cells[:width]
        if not spaced and len(retyped := _between_blanks(line)) == width and is_entity_tag(retyped[-1]):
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
