"""What a file that is to be tagged holds, by its name and by the lines that have arrived.

Text is the answer unless something shows otherwise, so that prose is never taken for data.
"""

import re
from collections import Counter
from collections.abc import Sequence

from nerkit.formats.columns.dialect import DOCSTART, Dialect, is_sure_row
from nerkit.formats.columns.sheets import find_sheet
from nerkit.formats.columns.text_tables import has_usual_header
from nerkit.formats.json.records import looks_like_json
from nerkit.formats.lines import LONGEST_ROW
from nerkit.formats.options import ReadOptions
from nerkit.schemes import OUTSIDE

FORMATS = ("text", "conll", "jsonl", "csv", "html")
FORMAT_OF_SUFFIX = {
    **dict.fromkeys([".conll", ".conllu", ".bio", ".bmes", ".iob", ".iob2"], "conll"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **dict.fromkeys([".csv", ".tsv"], "csv"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
}
_SAMPLE_LINES = 200

_PAGE = re.compile(r"\s*(<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(!doctype html|html[\s>])", re.IGNORECASE)
_JSON_LINE = re.compile(r'[\[\]{}],?|[\[\]{}"].*([\[\]{}",]|: ?(true|false|null|[-\d.e]+))|[\[{"].{9000,}')
_ENTITY_TAG = re.compile(r"([BIMELSU])[-_]([^\W\d].*)")
_FULL_STOPS = frozenset(".!?。！？।")
_TELLING_CELL = re.compile(r'[\s,;|"](?:[O_.!?。！？।][\s,;|"]|[BIMELSU][-_]|-DOCSTART-)')


def detect(head: Sequence[str], suffix: str, options: ReadOptions) -> str:
    """One of `FORMATS`. A sheet may have a token or a text to a row, so its name does not settle it."""
    named, whole = FORMAT_OF_SUFFIX.get(suffix), head
    head = [line[:LONGEST_ROW] for line in whole[:_SAMPLE_LINES]]
    if named and named != "csv":
        return named
    if not named and _is_json(head):
        return "jsonl"
    if not named and _PAGE.match("\n".join(head[:20])):
        return "html"
    if options.text_column is not None:
        return "csv"
    if _has_token_rows(head, options):
        return "conll"
    return "csv" if named or has_usual_header(whole) else "text"


def _is_json(head: Sequence[str]) -> bool:
    """Prose may begin with a piece of JSON, but most of its lines are not."""
    lines = [line.strip() for line in head if line.strip()]
    if not lines or lines[0][0] not in "[{" or not looks_like_json("\n".join(lines[:50])):
        return False
    return 2 * sum(bool(_JSON_LINE.fullmatch(line)) for line in lines) >= len(lines)


def _has_token_rows(head: Sequence[str], options: ReadOptions) -> bool:
    if len(head) < 2 or not _TELLING_CELL.search("\n".join(["", *head, ""])):
        return False  # most prose is known as such at once
    dialect = Dialect.guess(head)
    if dialect.conllu and any(line.count("\t_") > 1 for line in head):
        return True
    sheet = find_sheet(head, options)
    split, top = (sheet[0].cells, sheet[1]) if sheet else (dialect.split, 0)
    rows = [split(line) for line in head[top:] if is_sure_row(line)]
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    # The last row may be cut short, where a read ended.
    if width < 2 or count < min(0.9 * len(rows), max(2, len(rows) - 1)):
        return False
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    if any(2 * sum(cell.count(" ") > 2 for cell in cells) > count for cells in columns):
        return False  # they are texts, with a class each
    is_marked = head[0].startswith(DOCSTART) or any(map(_are_entity_tags, columns))
    has_named_tags = bool(top) and any(OUTSIDE in cells for cells in columns) and "text" not in head[top - 1]
    return is_marked or has_named_tags or any(map(_are_tokens, columns[:3]))


def _are_entity_tags(cells: Sequence[str]) -> bool:
    """Tags with prefixes stand beside `O`, or go on from one to the next. Forms and visas do neither."""
    tags = {cell: found for cell in set(cells) if (found := _ENTITY_TAG.fullmatch(cell))}
    if not tags:
        return len(cells) > 3 and set(cells) == {OUTSIDE}
    if 10 * sum(cell in tags or cell == OUTSIDE for cell in cells) < 9 * len(cells):
        return False
    return OUTSIDE in cells or len({tag[2] for tag in tags.values()}) < len(tags)


def _are_tokens(cells: Sequence[str]) -> bool:
    """Whatever its tags are, a file of tokens has rows for the full stops."""
    stops = sum(cell in _FULL_STOPS for cell in cells)
    words = {cell for cell in cells if cell.isalpha()}
    return 0.015 * len(cells) < stops < len(words) / 2 and not any(" " in cell for cell in cells)
