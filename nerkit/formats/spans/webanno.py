"""WebAnno TSV 3, as WebAnno and INCEpTION export it: a row for each token, and a column for each feature."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from nerkit.documents import Entity
from nerkit.errors import NerkitError, Problem
from nerkit.formats.lines import TextFile, check_length
from nerkit.formats.options import ReadOptions
from nerkit.formats.spans.texts import LabelledText, LabelledTexts

_FORMAT = "#FORMAT=WebAnno TSV 3"
_LAYER = re.compile(r"#T_(SP|CH|RL)=([^|\s]+)\|?(\S*)\s*")
_ROW = re.compile(r"(\d+)-\d+(\.\d+)?\t(\d{1,12})-(\d{1,12})\t([^\t]*)\t?(.*)")
_VALUE = re.compile(r"((?:\\.|[^\\|\[])+)(?:\[(\d+)\])?")  # `PER[3]`: rows with that number share one span
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}
_FIRST_FEATURE = 4  # its column, from 1
_GRAMMAR = re.compile(
    r"de\.tudarmstadt\.ukp\.dkpro\.core\.api\.(?!ner\.)"
)  # parts of speech, lemmas and so on


class _Feature(NamedTuple):
    layer: str
    name: str
    is_span: bool

    def __str__(self) -> str:
        return ".".join(filter(None, [self.layer.rpartition(".")[2], self.name]))


class _Row(NamedTuple):
    line: int
    start: int
    end: int
    cells: list[str]


def is_webanno(head: Sequence[str]) -> bool:
    return next(filter(str.strip, head), "").startswith(_FORMAT)


def read_webanno(file: TextFile, options: ReadOptions) -> LabelledTexts:
    """A file is one document. Joined files are several."""
    found = LabelledTexts(file.source, "")
    parts: list[list[tuple[int, str]]] = []
    for number, line in enumerate(chain.from_iterable(file.rows()), 1):
        if line.startswith(_FORMAT):
            parts.append([])
        if line.strip():
            parts[-1].append((number, line))
    for lines in parts:
        features = list(_features([line for _, line in lines]))
        text, rows = _text_and_rows(lines, len(features), file.source)
        columns = _chosen(features, rows, options, file.source)
        found.layout = f"WebAnno TSV: labels in {' and '.join(str(features[at]) for at in columns)}"
        found.texts.append(labelled := LabelledText(text, file.source, lines[0][0]))
        for column in columns:
            _add_spans(labelled, rows, column, features[column], found.problems)
    return found


def _features(lines: Sequence[str]) -> Iterator[_Feature]:
    """One for each column after the token. A layer with no features has a column too."""
    for found in filter(None, map(_LAYER.fullmatch, lines)):
        kind, layer, names = found.groups()
        for name in names.split("|"):
            is_link = name.startswith("ROLE_") or "." in name
            yield _Feature(layer, name, kind == "SP" and not is_link)


def _text_and_rows(lines: Sequence[tuple[int, str]], width: int, source: str) -> tuple[str, list[_Row]]:
    """The text is put together from its tokens, at their offsets, which count UTF-16 units."""
    pieces: list[str] = []
    rows: list[_Row] = []
    length = units = 0  # of the text so far
    sentence = token = ""
    for number, line in lines:
        if line[0] == "#":
            continue
        if not (found := _ROW.fullmatch(line)) or len(cells := found[6].split("\t")) < width:
            advice = f"it needs a token's number, offsets and text, and {width} features, with tabs between"
            raise NerkitError(f"this is not a row of WebAnno TSV; {advice}", source, number)
        start, end = int(found[3]), int(found[4])
        if found[2]:  # a part of the token above
            origin = units - _units(token)
            first, last = (length - len(token) + _characters(token, edge - origin) for edge in (start, end))
        else:
            token = _unescaped(found[5])
            if start < units or _units(token) != end - start:
                raise NerkitError(f"{token[:60]!r} does not fit the offsets {start}-{end}", source, number)
            check_length(end, "document", source, number)
            # The file's sentences are kept apart, but the text's own line ends are not in its rows.
            gap = ("\n" if found[1] != sentence else " ") * (start - units)
            pieces += gap, token
            sentence, first, units = found[1], length + len(gap), end
            last = length = first + len(token)
        rows.append(_Row(number, first, last, cells))
    return "".join(pieces), rows


def _chosen(
    features: Sequence[_Feature], rows: Sequence[_Row], options: ReadOptions, source: str
) -> list[int]:
    """The features that the user named, or else the named entities' value, or the only one that is filled."""
    spans = [at for at, feature in enumerate(features) if feature.is_span]
    names = {
        at: {str(features[at]).lower(), features[at].name.lower(), str(at + _FIRST_FEATURE)} for at in spans
    }
    if options.tag_columns:
        choices = [[at for at in spans if str(name).lower() in names[at]] for name in options.tag_columns]
    else:
        used = [at for at in spans if any(row.cells[at] != "_" for row in rows)] or spans
        own = [
            at for at in used if not _GRAMMAR.match(features[at].layer) and features[at].name != "identifier"
        ]
        valued = [
            at for at in own if not features[at].name or any(row.cells[at][:1] not in "_*" for row in rows)
        ]
        choices = [valued or own[:1] or [at for at in spans if "namedentity.value" in names[at]]]
    if any(len(choice) != 1 for choice in choices):
        listed = ", ".join(str(features[at]) for at in spans) or "none"
        found = f"it is not clear which of this WebAnno file's features holds the labels ({listed})"
        raise NerkitError(f"{found}; name one or more with --tag-column", source)
    return [choice[0] for choice in choices]


def _add_spans(
    labelled: LabelledText, rows: Sequence[_Row], column: int, feature: _Feature, problems: list[Problem]
) -> None:
    spans: dict[object, tuple[int, Entity]] = {}
    for row in rows:
        for place, (value, number) in enumerate(_VALUE.findall(row.cells[column].strip())):
            if value != "_":
                # `*` is a span whose feature has no value. In a layer with no features, all are so.
                label = _unescaped(value) if value != "*" else "" if feature.name else str(feature)
                key = (number, label) if number else (row.line, place)
                line, begun = spans.get(key, (row.line, Entity(row.start, row.end, label, "")))
                spans[key] = line, begun._replace(end=row.end)
    for line, entity in spans.values():
        if entity.label:
            labelled.entities.append(entity)
        else:
            message = (
                f"{labelled.text[entity.start : entity.end][:60]!r} is left out, and its tokens are unknown"
            )
            problems.append(Problem("span without a label", message, labelled.source, line))
            labelled.unknown.append(entity[:2])


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text) if "\\" in text else text


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _characters(text: str, units: int) -> int:
    """How many characters the first `units` of a text are."""
    return len(text.encode("utf-16-le", "surrogatepass")[: 2 * max(units, 0)].decode("utf-16-le", "ignore"))
