"""Which columns of a table hold its tokens and its tags."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from nerkit import schemes
from nerkit.errors import NerkitError, Problem
from nerkit.formats.columns.dialect import CONLLU_NAMES, ROW_ID
from nerkit.formats.columns.table import CONLLU, Table
from nerkit.formats.columns.tags import TagColumn, are_layers, read_tags
from nerkit.formats.options import ReadOptions

# What headers and JSON keys call their columns.
TOKEN_NAME = re.compile(r"(word|token|form|char|character|text|wort|mot|palabra|字|词|字符|词语)s?")
_TAG = "(tag|label|ner|pos|upos|entity|entities|iob2?|bio|标签)s?"
_PREDICTED = "(pred|predict|predicted|prediction|guess)s?"
TAG_NAME = re.compile(rf"(.*[ _-])?({_TAG}|{_PREDICTED}|gold|true|truth|actual)")
_PREDICTED_NAME = re.compile(rf"((y|model|{_TAG})[ _-])?{_PREDICTED}([ _-]{_TAG})*")

_LANGUAGE_CODE = re.compile(r"\A([a-z]{2,3}|simple)(-[a-z]+)*:(?!//|$)")
_NOUN_CHUNKS = {"B-NP", "I-NP", "B-NC", "I-NC"}  # in English and in German
_BLANKS = {"", "_", "-"}
_SAMPLE_ROWS = 20_000


def find_token_column(
    columns: Sequence[Sequence[str]], names: Sequence[str] = (), taken: Sequence[int] = ()
) -> int:
    """The column with a name for tokens, or else the first that is not tags, a count or an id."""
    named = [index for index, name in enumerate(names) if TOKEN_NAME.fullmatch(name) and index not in taken]
    if named:  # beside a column of words, `text` is their sentence
        return min(named, key=lambda index: names[index] == "text")
    free = [index for index in range(len(columns)) if index not in taken] or [0]
    plain = [index for index in free if not holds_entities(columns[index])] or free
    for index in plain:
        cells = columns[index][:_SAMPLE_ROWS]
        if not all(map(ROW_ID.fullmatch, cells)) and not (len(cells) > 10 and has_runs(cells)):
            return index
    return plain[0]


def have_language_codes(tokens: Sequence[str]) -> bool:
    """WikiANN's own files have `en:` or the like before every token."""
    return bool(tokens) and all(map(_LANGUAGE_CODE.match, tokens))


def without_language_codes(tokens: Iterable[str]) -> list[str]:
    return [_LANGUAGE_CODE.sub("", token) for token in tokens]


def has_runs(cells: Sequence[str]) -> bool:
    """Whether most cells are empty or repeat the one above, as the ids of sentences do."""
    repeats = sum(not cell or cell == above for above, cell in pairwise(cells))
    return 2 * repeats >= len(cells) and not all(map(schemes.is_entity_tag, cells))


def holds_entities(cells: Sequence[str]) -> bool:
    """Whether a column's cells are entity tags, and not words among which there is an `O`."""
    counts = Counter(map(str.strip, cells[:_SAMPLE_ROWS]))
    total = counts.total() - sum(counts[blank] for blank in _BLANKS) - counts[schemes.UNKNOWN]
    if not total:
        return schemes.UNKNOWN in counts and len(cells) > 1
    if 5 * counts[schemes.OUTSIDE] >= total:
        return True
    meanings = schemes.interpret(counts)
    return meanings is not None and schemes.has_prefixes(meanings)


class Layout:
    """A table's token column, and its tag columns as they are asked for."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        if len(table.columns) == 1:
            found = f"only one column was found, starting with {table.columns[0][0][:40]!r}"
            advice = "each line needs a token and its tag, with a tab or a space between"
            raise NerkitError(f"{found}; {advice}", table.source, table.lines[0])
        self.table = table
        self.options = options
        self.named = [table.index(column) for column in options.tag_columns or table.layers]
        if table.token is not None:
            self.token = table.token
        elif options.token_column is None:
            self.token = find_token_column(table.columns, table.names, [*self.named, *table.ids])
        else:
            self.token = table.index(options.token_column)
        if self.token in self.named:
            raise NerkitError(f"column {self.token + 1} cannot hold both tokens and tags", table.source)
        self._read: dict[int, TagColumn] = {}

    def filled(self) -> list[int]:
        """The columns that say something about the tokens, and are not inputs."""
        table = self.table
        taken = [self.token, *table.ids, *map(table.index, self.options.extra_columns)]
        others = [index for index in range(len(table.columns)) if index not in taken]
        if table.kind == CONLLU:
            others = [i for i in others if i == CONLLU_NAMES.index("upos") or i >= len(CONLLU_NAMES)]
        if not others:
            raise NerkitError("no column is left for the tags; name it with --tag-column", table.source)
        return [index for index in others if not _BLANKS.issuperset(table.columns[index])] or others

    def candidates(self) -> list[int]:
        """The columns that may hold tags: those with entities, or else with a tag's name, or else any."""
        table, filled = self.table, self.filled()
        with_misc = sorted({*filled, CONLLU_NAMES.index("misc")}) if table.kind == CONLLU else filled
        entities = [index for index in with_misc if holds_entities(table.columns[index])]
        if self.options.task == "tokens":
            filled, entities = [index for index in filled if index not in entities] or filled, []
        if entities or len(table.names) < len(table.columns):
            return entities or filled
        return [index for index in filled if TAG_NAME.fullmatch(table.names[index])] or filled

    def named_predictions(self) -> list[int]:
        """The columns of tags whose names say that they are predictions, unless the user named them."""
        called = [index for index, name in enumerate(self.table.names) if _PREDICTED_NAME.fullmatch(name)]
        return [index for index in called if index not in self.named and index in self.candidates()]

    def is_chunks(self, index: int) -> bool:
        """CoNLL-2003's phrase chunks stand beside its entities, and are written the same way."""
        return not _NOUN_CHUNKS.isdisjoint(self.table.columns[index])

    def read(self, index: int) -> TagColumn:
        if index not in self._read:
            self._read[index] = read_tags(self.table, index, self.token, self.options)
        return self._read[index]

    def readable(self, indices: Iterable[int]) -> Iterator[TagColumn]:
        """Columns that may not count, without those that turn out not to be tags."""
        for index in indices:
            with suppress(NerkitError):
                yield self.read(index)

    def annotation(self) -> list[TagColumn]:
        """The columns that the user named; or the last with tags, and the layers that hold it.

        A column that is called predictions or chunks is the last resort.
        """
        if self.named:
            return [self.read(index) for index in self.named]
        candidates = self.candidates()
        chunks = [index for index, name in enumerate(self.table.names) if "chunk" in name]
        others = [*self.named_predictions(), *chunks]
        candidates = [index for index in candidates if index not in others] or candidates
        tagged = [self.read(candidates[-1])]
        while tagged[0].task == "entities" and (outer := self._before(tagged[0], candidates)):
            if not any(tagged[0].spans):
                self._note(
                    "empty column", f"column {outer.index + 2} marks nothing, so the one before is read"
                )
                tagged = [outer]
            elif are_layers(outer.spans, tagged[0].spans):
                tagged.insert(0, outer)
            else:
                break
        self._check_others(tagged, candidates)
        self._check(tagged[0])
        return tagged

    def in_words(self, tagged: Sequence[int]) -> str:
        """How the table is read, if these columns hold its tags."""
        tags = "nested tags in columns" if len(tagged) > 1 else "tags in column"
        token, *named = map(self.table.column_name, [self.token, *tagged])
        return f"{self.table.kind}: tokens in column {token}, {tags} {' and '.join(named)}"

    def _before(self, column: TagColumn, candidates: Sequence[int]) -> TagColumn | None:
        """The column on the left of this one, if it may be a layer of the same annotation."""
        index = column.index - 1
        if index not in candidates or self.is_chunks(index):
            return None
        return next(self.readable([index]), None)

    def _check_others(self, tagged: Sequence[TagColumn], candidates: Sequence[int]) -> None:
        """A column with many more entities than those that are read may be the one that is wanted."""
        table, read = self.table, [column.index for column in tagged]
        if tagged[0].task == "tokens":
            return
        others = self.readable(
            index for index in candidates if index not in read and not self.is_chunks(index)
        )
        counts = {column.index: column.size() for column in tagged}
        count = sum(counts.values())
        # Tags on nearly every token mark words or phrases, not entities.
        most = max(20, 0.8 * len(table.lines))
        counts |= {one.index: one.size() for one in others if one.size() > count and one.covered() < most}
        if len(counts) > len(read):
            listed = ", ".join(
                f"column {table.column_name(index)} has {counts[index]:,}" for index in sorted(counts)
            )
            if max(counts.values()) > 2 * count:
                advice = "name the right one with --tag-column, or repeat that for layers, outermost first"
                raise NerkitError(f"several columns mark entities: {listed}; {advice}", table.source)
            self._note("other spans", f"{listed}; the last is read, and --tag-column names another")

    def _check(self, column: TagColumn) -> None:
        """Any table can be read as parts of speech, so that reading has to be believable."""
        table, number = self.table, column.index + 1
        if column.task == "tokens" and not self.options.task:
            tokens = table.columns[self.token]
            tags, words, rows = len(column.labels()), set(tokens), len(tokens)
            if tags > 30 and (tags > len(words) or 10 * tags > 8 * rows):
                found = f"column {number} has {tags} different values in {rows} rows, too many for tags"
                advice = "name the columns with --token-column and --tag-column"
                raise NerkitError(f"{found}; {advice}", table.source)
            if 4 * sum(" " in word for word in words) > 3 * len(words):
                found = f"column {self.token + 1} seems to hold sentences, such as {tokens[0][:40]!r}"
                advice = "put one token on each line, or say --task tokens"
                raise NerkitError(f"{found}; {advice}", table.source, table.lines[0])
        if not any(column.spans):
            self._note("no entities", f"column {number} marks none")

    def _note(self, kind: str, message: str) -> None:
        self.table.problems.append(Problem(kind, message, self.table.source))
