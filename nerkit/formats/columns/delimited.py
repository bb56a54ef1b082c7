"""CSV and its like, whatever they hold: which character parts the cells, and where rows end."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from nerkit.errors import NerkitError
from nerkit.formats.lines import check_length

Row = tuple[int, str, list[str]]  # its first line, its text and its cells

QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


class Delimited(NamedTuple):
    delimiter: str
    quoted: bool
    padded: bool = True  # spaces after a delimiter are not part of the cell

    def cells(self, line: str) -> list[str]:
        return [cell.strip() for cell in next(self._reader([line]))]

    def leaves_quote_open(self, line: str) -> bool:
        return self.quoted and '"' in line and not _whole_row(self.delimiter).fullmatch(line)

    def quotes_whole_cells(self, row: str) -> bool:
        """Whether each cell that starts with a quote ends with it too."""
        return '"' not in row or _whole_row(self.delimiter, strict=True).fullmatch(row) is not None

    def rows(self, batches: Iterable[list[str]], source: str) -> Iterator[Iterator[Row]]:
        """The rows that each batch of lines completes. A quoted cell may run over several lines."""
        held: list[str] = []
        number = 1
        for lines in batches:
            numbers, texts = [], []
            for line in lines:
                is_open = self.leaves_quote_open('"' * bool(held) + line) if '"' in line else bool(held)
                held.append(line)
                if not is_open:
                    numbers.append(number)
                    texts.append("\n".join(held))
                    number, held = number + len(held), []
            yield self._parsed(numbers, texts, source)
            check_length(sum(map(len, held)) + len(held), "row, in which a quote opens,", source, number)
        if held:
            raise open_quote(source, number)

    def fitted(self, cells: list[str], width: int, source: str, line: int) -> list[str]:
        """A row with `width` cells. Only empty ones are added or taken away."""
        if any(cells[width:]):
            advice = f"put quotes around a cell that holds {self.delimiter!r}"
            raise NerkitError(f"this row has {len(cells)} cells, not {width}; {advice}", source, line)
        return (cells + [""] * width)[:width]

    def _parsed(self, numbers: list[int], texts: list[str], source: str) -> Iterator[Row]:
        reader = self._reader(texts)
        for number, text in zip(numbers, texts, strict=True):
            try:
                yield number, text, next(reader)
            except csv.Error:
                advice = "put quotes around the cell"
                raise NerkitError(
                    f"a cell of this row holds a carriage return; {advice}", source, number
                ) from None

    def _reader(self, rows: Iterable[str]) -> Iterator[list[str]]:
        quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        return csv.reader(rows, delimiter=self.delimiter, quoting=quoting, skipinitialspace=self.padded)


def sniff(lines: Sequence[str], delimiters: str = "\t,;| ") -> list[Delimited]:
    """The ways to part most of these lines, the likeliest first. Tabs rule out the others."""
    usual = [one for one in delimiters if 2 * sum(one in line[1:] for line in lines) > len(lines)]
    if "\t" in usual:
        return [Delimited("\t", _has_quotes(lines))]

    def evidence(form: Delimited) -> tuple[bool, int, int]:
        """Rows agree on their width. Text may hold other delimiters, but the label after it holds none."""
        widths = Counter(len(form.cells(line)) for line in lines)
        return form.quoted, max(widths.values()), lines[0].rfind(form.delimiter)

    return sorted((Delimited(one, one in ",;") for one in usual), key=evidence, reverse=True)


def declared_delimiter(lines: Sequence[str]) -> str:
    """The delimiter that Excel's first line `sep=;` names, if there is such a line."""
    found = re.fullmatch(r'"?sep=([\t,;|])"?[\t,; ]*', lines[0], re.IGNORECASE) if lines else None
    return found[1] if found else ""


def open_quote(source: str, line: int) -> NerkitError:
    return NerkitError('a quote opens in this row and does not close; write " as """"', source, line)


def _has_quotes(lines: Sequence[str]) -> bool:
    """In CoNLL files `"` and `"so"` are tokens, so quotes count only where nothing else explains them."""
    cells = [cell for line in lines if '"' in line for cell in line.split("\t") if '"' in cell]
    telling = any('""' in cell[1:-1] for cell in cells) or 2 * len(cells) > len(lines) > 3
    return telling and all(map(QUOTED.fullmatch, cells))


@cache
def _whole_row(delimiter: str, strict: bool = False) -> re.Pattern[str]:
    quoted, rest = '"(?:[^"]++|"")*+"', f"[^{delimiter}]*+"
    after_quote = r"[ \r]*+" if strict else rest
    cell = f' *+(?:{quoted}{after_quote}|(?!"){rest})'
    return re.compile(rf"{cell}(?:[{delimiter}]{cell})*+")


csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))  # a cell may hold a whole document
