"""A table's columns of tags as spans."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, count

from nerkit import schemes
from nerkit.documents import Corpus, Span, Task
from nerkit.errors import NerkitError, Problem
from nerkit.formats.columns.table import Table
from nerkit.formats.options import ReadOptions

ILLEGAL = "illegal transition"
STRAY = "stray tag"
_MISSING = "-"  # as spaCy writes a tag that it does not know
_SUFFIXED = re.compile(r"(.+)[-_]([BIMELSU])")

# A whole sentence's tags in one cell: `B-PER O`, `left/O`, or a list as a data frame saves it.
_TAG = r"(O|[BIMELSU]-[^\s,]+)"
_SEVERAL_TAGS = re.compile(rf"""{_TAG}([ ,]+{_TAG})+|[^\s-]{{2,}}/(O|[BI]-\S+)|\[+['"\d{{(].*\]""")


@dataclass(slots=True)
class TagColumn:
    index: int
    task: Task
    scheme: str
    spans: list[list[Span]] = field(default_factory=list)  # for each sentence
    unknown: dict[int, list[int]] = field(default_factory=dict)  # by sentence
    problems: list[Problem] = field(default_factory=list)

    def labels(self) -> set[str]:
        return {span.label for span in chain.from_iterable(self.spans)}

    def size(self) -> int:
        return sum(map(len, self.spans))

    def covered(self) -> int:
        """How many tokens its spans hold."""
        return sum(span.end - span.start for span in chain.from_iterable(self.spans))


def read_tags(
    table: Table,
    index: int,
    token: int,
    options: ReadOptions,
    gold: Corpus | None = None,
    strict: bool = False,
) -> TagColumn:
    """Decode one column. With `gold`, it is a prediction, and has gold's task."""
    tags, tokens = _cleaned(table, index, token, options.tag_names), table.columns[token]
    task = gold.task if gold else options.task
    if task != "tokens":
        tags = _with_prefixes(tags)
    counts = Counter(tags)
    meanings = None if task == "tokens" else schemes.interpret(counts)
    if meanings is None and task == "entities":
        meanings = schemes.unprefixed(counts)
    if meanings is None:
        return _token_labels(table, index, tags, tokens)
    if odd := next((tag for tag in counts if tag not in meanings), None):
        row = tags.index(odd)
        found = f"{odd[:60]!r}, on {tokens[row][:60]!r}, is not a tag like the others in column {index + 1}"
        advice = "write O, or a prefix and a label"
        if row == 0 and not table.names:
            advice += "; if this is a header, give the column's name with --tag-column"
        raise NerkitError(f"{found}; {advice}", table.source, table.lines[row])

    column = TagColumn(index, "entities", "")
    if strays := {tag for tag, meaning in meanings.items() if meaning and meaning.label == schemes.OUTSIDE}:
        meanings |= dict.fromkeys(strays)
        for tag, line in zip(tags, table.lines, strict=True):
            if tag in strays:
                column.problems.append(Problem(STRAY, f"{tag} is read as O", table.source, line))
    column.scheme = _scheme(tags, meanings, gold)
    if _MISSING in counts and schemes.OUTSIDE in counts:
        message = f"beside O, {_MISSING} is read as an unknown tag, on {counts[_MISSING]:,} of the tokens"
        column.problems.append(
            Problem("missing tags", message, table.source, table.lines[tags.index(_MISSING)])
        )
        tags = [schemes.UNKNOWN if tag == _MISSING else tag for tag in tags]
    if schemes.UNKNOWN in tags:
        column.unknown = _unknown(table, tags)
    for start, stop in table.sentences():
        spans, illegal = schemes.decode(tags[start:stop], meanings, column.scheme, strict)
        column.spans.append(spans)
        for position, previous, tag in illegal:
            row = start + position
            message = f"{tag} cannot follow {previous} in {column.scheme.upper()}, at {tokens[row]!r}"
            column.problems.append(Problem(ILLEGAL, message, table.source, table.lines[row]))
    return column


def _with_prefixes(tags: list[str]) -> list[str]:
    """`B-PER` for `PER-B`, if all the column's tags are written so."""
    marks = set(tags) - {schemes.OUTSIDE, schemes.UNKNOWN, _MISSING}
    turned = {tag: f"{found[2]}-{found[1]}" for tag in marks if (found := _SUFFIXED.fullmatch(tag))}
    if len(turned) < len(marks) or all(map(schemes.is_entity_tag, marks)):
        return tags
    return [turned.get(tag, tag) for tag in tags] if any(tag[0] in "BI" for tag in turned.values()) else tags


def _scheme(tags: Sequence[str], meanings: schemes.Meanings, gold: Corpus | None) -> str:
    """Predictions whose entities open with `I-` are ill-formed BIO, unless gold's open that way too."""
    scheme, lenient = schemes.detect(tags, meanings), ("io", "iob1")
    if gold and scheme in lenient and gold.scheme not in lenient and schemes.has_prefixes(meanings):
        return "bio"
    return scheme


def _token_labels(table: Table, index: int, tags: list[str], tokens: list[str]) -> TagColumn:
    @cache  # spans cannot change, so sentences share them
    def span(position: int, tag: str) -> Span:
        return Span(position, position + 1, tag)

    column = TagColumn(index, "tokens", "")
    column.spans = [list(map(span, count(), tags[start:stop])) for start, stop in table.sentences()]
    if schemes.UNKNOWN in tags and not _is_punctuation_tag(tags, tokens):
        column.unknown = _unknown(table, tags)
        column.spans = [[one for one in spans if one.label != schemes.UNKNOWN] for spans in column.spans]
    return column


def _unknown(table: Table, tags: list[str]) -> dict[int, list[int]]:
    return {
        number: [position for position, tag in enumerate(tags[start:stop]) if tag == schemes.UNKNOWN]
        for number, (start, stop) in enumerate(table.sentences())
        if schemes.UNKNOWN in tags[start:stop]
    }


def _cleaned(table: Table, index: int, token: int, names: Sequence[str]) -> list[str]:
    """A column's tags without stray spaces, and with names in place of numbers."""
    tags = table.columns[index]
    clean = {tag: tag.strip() for tag in dict.fromkeys(tags)}
    numbered = all(tag.removeprefix("-").isdecimal() for tag in clean.values())
    named = {str(number): name for number, name in enumerate(names)} | {"-100": schemes.UNKNOWN}
    for raw, tag in clean.items():
        if not tag:
            fault = f"has no tag in column {index + 1}; give it one, or ? if it is not known"
        elif _SEVERAL_TAGS.fullmatch(tag):
            fault = f"has the tag {tag[:60]!r}, as if a line held a sentence; put one token on each line"
        elif numbered and tag not in named:
            fault = (
                f"has the number {tag} for a tag; list the names in order, as in --tag-names O,B-PER,I-PER"
            )
        else:
            clean[raw] = named[tag] if numbered else tag
            continue
        row = tags.index(raw)
        raise NerkitError(f"{table.columns[token][row][:60]!r} {fault}", table.source, table.lines[row])
    return tags if all(raw == tag for raw, tag in clean.items()) else list(map(clean.__getitem__, tags))


def _is_punctuation_tag(tags: Sequence[str], tokens: Sequence[str]) -> bool:
    """Some part-of-speech tag sets give `?` to question marks."""
    marked = [token for token, tag in zip(tokens, tags, strict=True) if tag == schemes.UNKNOWN]
    return 2 * sum(any(map(str.isalnum, token)) for token in marked) < len(marked)


def are_layers(
    outer: Sequence[Sequence[Span]], inner: Sequence[Sequence[Span]], related: bool = False
) -> bool:
    """Whether neighbouring columns' spans nest, and are not gold and prediction.

    They must also share a label and differ in extent, unless they are known to be `related`.
    """
    total = inside = identical = shorter = 0
    for holders, spans in zip(outer, inner, strict=True):
        if not spans:
            continue
        total += len(spans)
        holder_at = {token: holder for holder in holders for token in range(holder.start, holder.end)}
        for span in spans:
            if (holder := holder_at.get(span.start)) and span.end <= holder.end:
                inside += 1
                identical += span[:3] == holder[:3]
                shorter += span[:2] != holder[:2]
    labels = [{span.label for span in chain.from_iterable(column)} for column in (outer, inner)]
    related = related or bool(shorter and labels[0] & labels[1])
    return related and inside >= 0.9 * total > 0 and identical <= 0.1 * total
