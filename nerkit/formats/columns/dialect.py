"""How a column file is written: which lines are surely rows, and where a row's cells end."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from nerkit.schemes import OUTSIDE, UNKNOWN, is_entity_tag

DOCSTART = "-DOCSTART-"
CONLLU_NAMES = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
ROW_ID = re.compile(r"\d+([-.]\d+)?")
MARKER = re.compile(r"[ \t]*-DOCSTART-|#\s*newdoc(\s+id\b.*|\s*)$")

BOUNDARY = re.compile(r"-X-(?![^ \t])")  # conlleval ends a sentence at this token

_METADATA = re.compile(r"#+ *([^\W\d][\w.:-]*( id)? *=|annotates:)|# newpar *$")
_ENDS_IN_TAG = re.compile(r"^[^=]* (O|[BISU]-\S+) *$")
_SPACES_THEN_TAB = re.compile(r"\S+( \S+)+(\t\S+)+")

Split = Callable[[str], list[str]]

# Not `str.split()`, since a no-break or ideographic space can be a token.
between_blanks = re.compile(r"[^ \t]+").findall
_between_tabs = re.compile(r"\t+").split
_between_padded_tabs = re.compile(r" *\t *").split


def _at_tabs(line: str) -> list[str]:
    return line.split("\t")


def _at_spaces(line: str) -> list[str]:
    """As `between_blanks`, and quicker for the usual row."""
    cells = line.split(" ")
    return between_blanks(line) if "" in cells or "\t" in line else cells


@dataclass(frozen=True, slots=True)
class Dialect:
    split: Split
    separator: str
    width: int
    indexed: bool  # rows start with a number
    tagged: tuple[int, ...]  # the columns that plainly hold entity tags
    prefixed: bool  # some of those tags are like `B-PER`
    last: int  # the last of those columns, or else the last that is filled

    @property
    def conllu(self) -> bool:
        return self.indexed and self.separator == "\t" and self.width >= len(CONLLU_NAMES)

    @property
    def spaced(self) -> bool:
        """Whether a space ends a cell."""
        return self.split is _at_spaces

    @classmethod
    def guess(cls, lines: Sequence[str]) -> "Dialect":
        """The dialect that most of these lines follow."""
        sample = list(filter(is_sure_row, lines))
        if not sample:
            sample = [line for line in lines if "\t" in line.strip() or _ENDS_IN_TAG.search(line)] or [""]
        tabs = 2 * sum("\t" in line.strip(" ") for line in sample) >= len(sample)
        split = _tab_split(sample) if tabs else _at_spaces
        rows = list(map(split, sample))
        if not tabs and _agreeing(rows) < len(rows):
            rows = max(rows, list(map(with_whole_labels, rows)), key=_agreeing)
        width = _usual_width(rows)

        columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
        tagged = tuple(i for i, cells in enumerate(columns) if width > 1 and _are_tags(cells))
        prefixed = any(is_entity_tag(cell) and cell != OUTSIDE for i in tagged for cell in set(columns[i]))
        last = max(tagged or [i for i, cells in enumerate(columns) if any(cells)], default=0)
        indexed = width - len(tagged) > 1 and all(map(ROW_ID.fullmatch, columns[0]))
        return cls(split, "\t" if tabs or width == 1 else " ", width, indexed, tagged, prefixed, last)


def is_sure_row(line: str) -> bool:
    """Whether a line is a row in any dialect."""
    return bool(line.strip(" \t")) and line[0] != "#" and not MARKER.match(line) and not BOUNDARY.match(line)


def is_metadata(line: str) -> bool:
    """Whether a line is a document marker, or a comment like `# key = value`."""
    return bool(_METADATA.match(line) or MARKER.match(line))


def with_whole_labels(cells: Sequence[str]) -> list[str]:
    """The cells of a row that was split at spaces, with the words after a tag like `B-Job` in its label."""
    joined = list(cells[:2])
    for cell in cells[2:]:
        follows_label = joined[-1][0].isupper() and joined[-1] != OUTSIDE and is_entity_tag(joined[-1])
        if follows_label and not is_entity_tag(cell):
            joined[-1] += f" {cell}"
        else:
            joined.append(cell)
    return joined


def _agreeing(rows: Iterable[Sequence[str]]) -> int:
    """How many rows have the commonest width."""
    return max(Counter(map(len, rows)).values())


def _usual_width(rows: Sequence[list[str]]) -> int:
    """On a tie, a row that ends in a tag is whole and a longer one has a token with spaces."""
    whole = sorted(len(row) for row in rows if len(row) > 1 and is_entity_tag(row[-1]))
    widths = whole if 2 * len(whole) >= len(rows) else sorted(map(len, rows), reverse=True)
    return max(1, Counter(widths).most_common(1)[0][0])


def _are_tags(cells: Sequence[str]) -> bool:
    tags = sum(count for cell, count in Counter(cells).items() if cell == UNKNOWN or is_entity_tag(cell))
    return 10 * tags >= 9 * len(cells)


def _tab_split(sample: list[str]) -> Split:
    def rows_that_agree(split: Split) -> int:
        return _agreeing(map(split, sample))

    if 2 * sum(" \t" in line or "\t " in line for line in sample) > len(sample):
        return _between_padded_tabs
    spaced = len(sample) > 3 and all(_SPACES_THEN_TAB.fullmatch(line) for line in sample)
    if spaced and rows_that_agree(between_blanks) == len(sample):
        return _at_spaces  # a tab before the tag, spaces between the other columns
    return _between_tabs if rows_that_agree(_between_tabs) > rows_that_agree(_at_tabs) else _at_tabs
