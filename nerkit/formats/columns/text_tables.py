"""CSV and TSV with a text to a row: which row is the header, and which column is the text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from nerkit.errors import NerkitError
from nerkit.formats.columns.delimited import Delimited, Row, declared_delimiter
from nerkit.formats.columns.table import column_index
from nerkit.formats.inputs import Input
from nerkit.formats.lines import BOM, TextFile
from nerkit.formats.options import Column

_TEXT_NAME = re.compile(
    r"(.*[ _.-])?(text[eo]?|body|content|comment|message|review|sentence|tweet|description|note|abstract"
    r"|summary|transcript|feedback|article)s?|.{0,4}(文本|内容|正文|评论|句子)",
    re.IGNORECASE,
)
_OTHER_NAME = re.compile(
    r"(.*[ _.-])?(id|name|title|subject|headline|date|time|timestamp|author|user|label|e-?mail|question)"
    r"|编号|序号|标题|姓名",
    re.IGNORECASE,
)
_NAME = re.compile(r"|#|[^\W\d][\w.#/()%:-]{0,40}(?<![.])( [\w.#/()%-]{1,20}){0,2}")
_WORD = r"[\u0e00-\u0e7f]{1,5}|[\u3040-\u9fff]{1,2}|(?<!\S)[^\s\d@/_]*[^\W\d_][^\s\d@/_]*(?!\S)"
_TITLE_ROWS, _SAMPLE_LINES = 10, 200


@dataclass(frozen=True, slots=True)
class TextTable:
    form: Delimited
    header: list[str]  # as it is written; empty if the file has none
    names: list[str]  # a different one for each column: the header's, or else its number
    text: int  # the column of texts
    first_line: int  # of the rows. Any title and the header are above it

    def in_words(self) -> str:
        kind = "TSV" if self.form.delimiter == "\t" else "CSV"
        column = repr(self.names[self.text]) if self.header else f"{self.text + 1}, with no header"
        below = f", below the header on line {self.first_line - 1}" * (
            bool(self.header) and self.first_line > 2
        )
        return f"{kind}, a document for each row, from column {column}{below}"


def has_usual_header(head: Sequence[str]) -> bool:
    """Whether lines with no name to go by are a table: a row of names such as `id,text`, and rows to fit."""
    cells = (cell for line in head[:_TITLE_ROWS] for cell in re.split(r"[,;\t|]", line[:1000]))
    if not any(_is_usual(cell.strip('" ')) for cell in cells):
        return False  # and so plain text starts sooner
    form = _form(head)
    rows = [cells for _, _, cells in _sample(form, head) if any(cells)]
    # A spreadsheet fills out a title's row with empty cells.
    titles = takewhile(lambda cells: cells[0].startswith("# ") or (cells[1:] and not any(cells[1:])), rows)
    names, *rows = rows[len(list(titles)) :] or [[]]
    if len(names) < 2 or not rows or not all(_NAME.fullmatch(name.strip()) for name in names):
        return False
    # In "Well, no comment" or "Thanks, user,", the names are words of a sentence.
    usual = [name for name in map(str.strip, names) if _is_usual(name) and " " not in name]
    is_plain = len(usual) > (form.padded or not names[-1])
    return is_plain and 2 * sum(len(row) == len(names) for row in rows) >= len(rows)


def find_table(head: Sequence[str], column: Column | None, source: str) -> TextTable:
    """The table that begins so. Without `column`, the text is in the only one that can be meant."""
    form = _form(head)
    rows = [(line, cells) for line, _, cells in _sample(form, head) if any(map(str.strip, cells))]
    rows = rows or [(1, [""])]
    top = _header_row([cells for _, cells in rows], column)
    header = [] if top is None else rows[top][1]
    body = [cells for _, cells in (rows if top is None else rows[top + 1 :])]
    width = len(header) or Counter(map(len, body)).most_common(1)[0][0]
    names: list[str] = []
    for number, cell in enumerate(header or [""] * width, 1):
        name = cell.strip() or str(number)
        names.append(f"{name} ({number})" if name in names else name)
    if column is None:
        text = _text_column(names, [(cells + [""] * width)[:width] for cells in body], source)
    else:
        text = column_index(column, [name.lower() for name in names if header], width, source)
    return TextTable(form, header, names, text, rows[0][0] if top is None else rows[top][0] + 1)


def row_inputs(file: TextFile, table: TextTable) -> Iterator[Iterable[Input]]:
    """A document for each row. Cells stay as they are written, their line ends too."""
    form, names, source = table.form, table.names, file.source
    key, width = names[table.text], len(names)

    def inputs(rows: Iterable[Row]) -> Iterator[Input]:
        for line, text, cells in rows:
            if line < table.first_line or not text.strip():
                continue
            if cells == table.header or (text[0] == BOM and form.cells(text[1:]) == table.header):
                continue  # joined files repeat it
            for number, row in enumerate(_checked(form, text, cells, width, source, line), line):
                fields = dict(zip(names, row, strict=True))
                yield Input(fields[key], source, number, fields, key)

    return map(inputs, form.rows(file.lines(keep_cr=True), source))


def _checked(
    form: Delimited, text: str, cells: list[str], width: int, source: str, line: int
) -> list[list[str]]:
    """The row's cells; or those of each of its lines, if its quotes turn out to be part of a TSV's text."""
    rows = [cells]
    if width == 1 and len(cells) > 1:
        return [[text.rstrip("\r")]]
    if form.quoted and '"' in text and not form.quotes_whole_cells(text):
        if form.delimiter != "\t" and width > 1:
            advice = 'put quotes around the whole cell, and write " inside it as ""'
            raise NerkitError(f"a cell of this row goes on after its closing quote; {advice}", source, line)
        rows = [one.rstrip("\r").split("\t" if width > 1 else "\n") for one in text.split("\n")]
    return [row if len(row) == width else form.fitted(row, width, source, line) for row in rows]


def _form(head: Sequence[str]) -> Delimited:
    """The delimiter that gives most rows the width of one at the top. With none, there is one column."""

    def form(delimiter: str) -> Delimited:
        top = next((line for line in head if delimiter in line), "")
        padded = delimiter != "\t" and top.count(f"{delimiter} ") == top.count(delimiter) > 0
        quoted = Delimited(delimiter, True, padded)
        texts = [text for _, text, _ in _sample(quoted, head)]
        is_raw = delimiter == "\t" and not all(map(quoted.quotes_whole_cells, texts))
        # A quote that stays open to the end of a whole file is part of its text.
        is_raw |= (
            delimiter == "\t"
            and len(head) < _SAMPLE_LINES
            and any(text.endswith('\n"') for text in texts[-1:])
        )
        return quoted._replace(quoted=not is_raw)

    def evidence(form: Delimited) -> tuple[bool, bool, int]:
        rows = [cells for _, _, cells in _sample(form, head) if any(cells)]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        top = next((cells for cells in rows[:_TITLE_ROWS] if len(cells) > 1), [])
        is_usual = 2 * widths.total() > len(rows) - _TITLE_ROWS // 2 and bool(top)
        is_named = is_usual and all(_NAME.fullmatch(cell.strip()) for cell in top)
        return is_named, is_usual and form.delimiter == "\t", widths[len(top)]

    declared = declared_delimiter(head)
    return max((form(one) for one in declared or ",\t;|" if one == "," or one in "".join(head)), key=evidence)


def _sample(form: Delimited, head: Sequence[str]) -> list[Row]:
    """The rows of these lines. The last may be cut short, inside a quoted cell."""
    rows: list[Row] = []
    with suppress(NerkitError):
        for arrived in form.rows([list(head[:_SAMPLE_LINES]), ['"']], ""):
            rows += (row for row in arrived if row[1] != '"')
    return rows[bool(declared_delimiter(head)) :]


def _is_usual(name: str) -> bool:
    return bool(_NAME.fullmatch(name) and (_TEXT_NAME.fullmatch(name) or _OTHER_NAME.fullmatch(name)))


def _header_row(rows: Sequence[list[str]], column: Column | None) -> int | None:
    """Which row names the columns. Only titles, which fill one cell, may be above it."""
    filled = [sum(map(bool, row)) for row in rows]
    given = "" if column is None or str(column).isdecimal() else str(column).strip().lower()
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        names, below = [cell.strip() for cell in row], rows[index + 1 :]
        if given in [name.lower() for name in names if name]:
            return index
        is_title = filled[index] == 1 and 2 * sum(count > 1 for count in filled) > len(rows) - index - 1 > 0
        if is_title and not (index == 0 and _TEXT_NAME.fullmatch(max(names)) and " " not in max(names)):
            continue
        if not all(map(_NAME.fullmatch, names)):
            return index if sum(map(_is_usual, names)) > 1 or given else None
        # Other names show by being unlike what is under them: numbers, or much longer texts.
        columns = [[cells[at] for cells in below if at < len(cells)] for at in range(len(names))]
        unlike = (
            all(cell[:1].isdigit() for cell in cells) or _words(cells) > 3 * _words([name]) + 1
            for name, cells in zip(names, columns, strict=True)
            if name and cells
        )
        usual = [name for name in names if _is_usual(name)]
        is_sure = len(usual) > 1 or any(" " not in name for name in usual)
        may_be_person = not usual and any(" " in name and name.istitle() for name in names)
        return index if given or is_sure or (any(unlike) and not may_be_person) else None
    return None


def _text_column(names: Sequence[str], rows: Sequence[list[str]], source: str) -> int:
    """The column called `text`, or else the only one with sentences, with a text's name, or with words."""
    words = [_words([row[at] for row in rows]) for at in range(len(names))]
    called = [at for at, name in enumerate(names) if _TEXT_NAME.fullmatch(name) and (words[at] or not rows)]
    for candidates in (
        [at for at, name in enumerate(names) if name.lower() == "text"],
        sorted({*called, *(at for at, count in enumerate(words) if count >= 3)}),
        [at for at, count in enumerate(words) if count],
        list(range(len(names))),
    ):
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            break
    choices = " or ".join(repr(names[at][:40]) for at in candidates[:10])
    advice = "name it with --text-column, or tag whole lines with --input-format text"
    raise NerkitError(f"the text of this table may be in column {choices}; {advice}", source)


def _words(cells: Sequence[str]) -> float:
    """How many words a cell that is not empty has, on average."""
    return sum(len(re.findall(_WORD, cell[:300])) for cell in cells) / max(1, sum(map(bool, cells)))
