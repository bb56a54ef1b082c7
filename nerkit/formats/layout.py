"""Which columns of a table hold its tokens and its tags."""

import re
from collections import Counter
from collections.abc import Sequence

from nerkit import schemes
from nerkit.errors import NerkitError, Problem
from nerkit.formats.columns import CONLLU_NAMES
from nerkit.formats.options import ReadOptions
from nerkit.formats.table import Table
from nerkit.formats.tags import TagColumn, are_layers, read_tags

TOKEN_NAME = re.compile(r"(word|token|form|char|character|text|wort|mot|palabra|字|词|字符|词语)s?")
TAG_NAME = re.compile(r"(.*[ _-])?(tag|label|ner|ne|entity|entities|iob2?|bio|标签)s?")

_NUMBER = re.compile(r"\d+([-.]\d+)?")
_BLANKS = {"", "_", "-"}
_SAMPLE_ROWS = 20_000


def find_token_column(
    columns: Sequence[Sequence[str]], names: Sequence[str] = (), taken: Sequence[int] = ()
) -> int:
    """The first column that is not a count or tags."""
    for index, name in enumerate(names):
        if TOKEN_NAME.fullmatch(name) and index not in taken:
            return index
    free = [index for index in range(len(columns)) if index not in taken] or [0]
    plain = [index for index in free if not holds_entities(columns[index])] or free
    for index in plain:
        if not all(map(_NUMBER.fullmatch, set(columns[index][:_SAMPLE_ROWS]))):
            return index
    return plain[0]


def holds_entities(cells: Sequence[str]) -> bool:
    """Whether a column's cells are entity tags, and not words among which there is an `O`."""
    counts = Counter(map(str.strip, cells[:_SAMPLE_ROWS]))
    total = counts.total() - sum(counts[blank] for blank in _BLANKS) - counts[schemes.UNKNOWN]
    if not total:
        return schemes.UNKNOWN in counts and len(cells) > 1
    if 5 * counts[schemes.OUTSIDE] >= total:
        return True
    meanings = schemes.interpret(counts)
    return meanings is not None and any(tag != means.label for tag, means in meanings.items() if means)


class Layout:
    """A table's token column, and its tag columns as they are asked for."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self.table = table
        self.options = options
        self.named = [table.index(column) for column in options.tag_columns or table.layers]
        if options.token_column is None:
            self.token = find_token_column(table.columns, table.names, self.named)
        else:
            self.token = table.index(options.token_column)
        if len(table.columns) == 1:
            found = f"only one column was found, starting with {table.columns[0][0][:40]!r}"
            advice = "each line needs a token and its tag, with a tab or a space between"
            raise NerkitError(f"{found}; {advice}", table.source, table.lines[0])

    def candidates(self) -> list[int]:
        """The columns that may hold tags, in order: those with entities, or else all that are filled."""
        table = self.table
        extras = [table.index(column) for column in self.options.extra_columns]
        others = [i for i in range(len(table.columns)) if i != self.token and i not in extras]
        if table.names == CONLLU_NAMES:
            others = [i for i in others if i == CONLLU_NAMES.index("upos") or i >= CONLLU_NAMES.index("misc")]
        if self.options.task != "tokens" and (
            found := [i for i in others if holds_entities(table.columns[i])]
        ):
            return found
        if table.names == CONLLU_NAMES:
            others = [i for i in others if i != CONLLU_NAMES.index("misc")]
        elif found := [i for i in others if i < len(table.names) and TAG_NAME.fullmatch(table.names[i])]:
            return found
        if not others:
            raise NerkitError("no column is left for the tags; name it with --tag-column", table.source)
        return [i for i in others if not _BLANKS.issuperset(table.columns[i])] or others

    def read(self, index: int) -> TagColumn:
        return read_tags(self.table, index, self.token, self.options)

    def annotation(self) -> list[TagColumn]:
        """The columns that the user named; or the last with tags, and the layers that hold it."""
        if self.named:
            return [self.read(index) for index in self.named]
        candidates = self.candidates()
        tagged = self.layers_ending_at(candidates[-1], candidates)
        self._check(tagged[0], candidates)
        return tagged

    def layers_ending_at(self, last: int, candidates: Sequence[int]) -> list[TagColumn]:
        tagged = [self.read(last)]
        while tagged[0].task == "entities" and tagged[0].index - 1 in candidates:
            try:
                outer = self.read(tagged[0].index - 1)
            except NerkitError:  # not tags after all, and not a column that counts
                break
            if not are_layers(outer.spans, tagged[0].spans):
                break
            tagged.insert(0, outer)
        return tagged

    def _check(self, column: TagColumn, candidates: Sequence[int]) -> None:
        table, number = self.table, column.index + 1
        if column.task == "tokens" and not self.options.task:
            tags, words = len(column.labels()), len(set(table.columns[self.token]))
            if tags > 30 and (tags > words or 2 * tags > len(table.lines)):
                found = f"column {number} has {tags} different values in {len(table.lines)} rows, too many for tags"
                raise NerkitError(
                    f"{found}; name the columns with --token-column and --tag-column", table.source
                )
        if not any(column.spans):
            advice = "; name another with --tag-column" if len(candidates) > 1 else ""
            table.problems.append(Problem("no entities", f"column {number} marks none{advice}", table.source))
