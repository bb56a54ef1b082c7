"""Rule files: rows with tabs or in CSV, or JSON lines as spaCy's entity ruler has them."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from nerkit.errors import NerkitError
from nerkit.formats.columns.delimited import QUOTED, Delimited, declared_delimiter, open_quote, sniff
from nerkit.formats.json.records import parse_line
from nerkit.formats.lines import TextFile, suffix_of

Kind = Literal["phrase", "caseless", "regex"]
Rule = tuple[Kind, str, str, str]  # the kind, the pattern, the label, and the id or ""

_LONGEST_PHRASE = 1000
_REGEX_PREFIX = "regex:"
_PHRASE_HEADING = re.compile(r"(phrase|pattern|text|name|term|word|keyword|entity|alias)s?|entity[ _]name")
_LABEL_HEADING = re.compile(r"(entity[ _])?(label|type|tag|class|category)s?")
_ID_HEADING = re.compile(r"(\w+[ _])?(id|identifier)")
_OTHER_HEADING = re.compile(r"(code|description|note|comment|source|count|frequency|synonym|url)s?")
_ONE_LABEL = "give all the phrases one label, as in --rules DRUG=FILE"
_LABEL = re.compile(r'(?!O$)[^\s"\x00-\x1f\x7f-\x9f\ud800-\udfff]+')


def read_rules(source: str | Path, encoding: str) -> Iterator[tuple[int, Rule]]:
    """Each rule of a file, after its line number. `LABEL=FILE` names a list of terms that have no labels."""
    label, path = _label_and_path(source)
    file = TextFile(path, encoding)
    name, head = file.source, file.head()
    declared = declared_delimiter(head)
    delimiters = declared or ("\t,;" if suffix_of(path) == ".csv" else "\t")
    sample = [line for line in head[bool(declared) :] if not _is_comment(line.strip(), delimiters, label)]
    form = next(iter(sniff(sample, delimiters)), Delimited("\t", False))
    first: list[str] = []  # it may be a header, which joined files repeat
    columns: list[int] = []
    labels: set[str] = set()
    for number, line in enumerate(chain.from_iterable(file.rows()), 1):
        bare = line.strip()
        if _is_comment(bare, delimiters, label) or (declared and number == 1):
            continue
        try:
            if bare[0] == "{" and bare[1:].lstrip()[:1] == '"':
                rule = _from_json({"label": label or None} | parse_line(bare, name, number).fields)
            else:
                cells = _cells(line, form, len(first), name, number)
                if any(cells) and not first:
                    first, columns = cells, _header(cells, label)
                if not any(cells) or (columns and cells == first):
                    continue
                if label and not columns and len(cells) > 1 and form.delimiter != "\t":
                    raise ValueError(
                        "this list has several columns; add a header that calls one of them phrase"
                    )
                phrase, *others = [cells[at] if at < len(cells) else "" for at in columns] or cells
                rule = _from_row([phrase, label, *others] if label else [phrase, *others])
            _check(rule, labels)
        except ValueError as error:
            raise NerkitError(str(error), name, number) from None
        yield number, rule
    if not labels:
        raise NerkitError("there are no rules in this file", name)


def _label_and_path(source: str | Path) -> tuple[str, str | Path]:
    label, _, path = str(source).partition("=")
    is_labelled = label and path and "/" not in label and not Path(source).exists()
    return (label, Path(path).expanduser()) if is_labelled else ("", source)


def _is_comment(line: str, delimiters: str, label: str) -> bool:
    """An empty line counts. A phrase may start with `#`, as a hashtag does."""
    return line[:1] in "#" and (line[1:2] in " #" or not (label or any(one in line for one in delimiters)))


def _cells(line: str, form: Delimited, width: int, source: str, number: int) -> list[str]:
    if form.delimiter == "\t":  # a quote is part of the phrase, unless it is a spreadsheet's
        cells = [cell.strip() for cell in line.rstrip().split("\t")]
        return list(map(_unquoted, cells)) if '"' in line else cells
    if form.leaves_quote_open(line):
        raise open_quote(source, number)
    return form.fitted(form.cells(line), width, source, number) if width else form.cells(line)


def _unquoted(cell: str) -> str:
    quoted = QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"').strip() if quoted else cell


def _header(cells: list[str], label: str) -> list[int]:
    """The columns of the phrase, the label unless one is given, and any id, if this row names them."""
    names = [cell.lower() for cell in cells]
    phrases = [column for column, name in enumerate(names) if _PHRASE_HEADING.fullmatch(name)]
    labels = [column for column, name in enumerate(names) if _LABEL_HEADING.fullmatch(name)]
    ids = [column for column, name in enumerate(names) if _ID_HEADING.fullmatch(name)][:1]
    if not labels and "entity" in names and len(phrases) > 1:  # as in `pattern`, `entity`
        labels = [names.index("entity")]
        phrases.remove(labels[0])
    if phrases and label:
        return [phrases[0], *ids]
    if phrases and not labels and (ids or any(map(_OTHER_HEADING.fullmatch, names))):
        raise ValueError(f"this header names no column of labels; add one called label, or {_ONE_LABEL}")
    return [phrases[0], labels[0], *ids] if phrases and labels else []


def _from_row(cells: list[str]) -> Rule:
    if not 2 <= len(cells) <= 3:
        found = "no label after a tab" if len(cells) < 2 else f"{len(cells)} columns"
        advice = "write PHRASE<tab>LABEL[<tab>ID] or one JSON object a line, and name a CSV file *.csv"
        raise ValueError(f"this line has {found}; {advice}" + f"; or {_ONE_LABEL}" * (len(cells) < 2))
    pattern, label, identifier = cells[0], cells[1], cells[2] if len(cells) == 3 else ""
    if pattern.startswith(_REGEX_PREFIX):
        return "regex", pattern.removeprefix(_REGEX_PREFIX).lstrip(), label, identifier
    return "phrase", pattern, label, identifier


def _from_json(record: dict[str, Any]) -> Rule:
    label, identifier = record.get("label"), record.get("id")
    if not isinstance(label, str) or not isinstance(identifier, str | int | None):
        raise ValueError(
            'a rule needs a "label" that is a string; its "id", if any, is a string or an integer'
        )
    identifier = "" if identifier is None else str(identifier)
    match record.get("pattern"), record.get("regex"):
        case str(phrase), None:
            return "phrase", phrase.strip(), label.strip(), identifier
        case list(tokens), None:
            return *_from_tokens(tokens), label.strip(), identifier
        case None, str(pattern):
            return "regex", pattern, label.strip(), identifier
    raise ValueError('a rule needs either a "pattern" or a "regex", as a string')


def _from_tokens(tokens: list[Any]) -> tuple[Kind, str]:
    """A spaCy token pattern that only spells out a phrase."""
    words, caseless = [], set()
    for token in tokens:
        match [(key.upper(), value) for key, value in token.items()] if isinstance(token, dict) else None:
            case [("LOWER" | "ORTH" | "TEXT" as key, str(word))]:
                words.append(word)
                if word.lower() != word.upper():
                    caseless.add(key == "LOWER")
            case _:
                raise ValueError('a token pattern may give only words, by LOWER, ORTH or TEXT; use a "regex"')
    if len(caseless) > 1:
        raise ValueError('this token pattern mixes LOWER with exact words; use one kind, or a "regex"')
    return "caseless" if True in caseless else "phrase", " ".join(words).strip()


def _check(rule: Rule, labels: set[str]) -> None:
    """`labels` are those already found good."""
    kind, pattern, label, _ = rule
    if not pattern:
        raise ValueError("this rule has no phrase or pattern; give one, or remove the line")
    if len(pattern) > _LONGEST_PHRASE and kind != "regex":
        raise ValueError(f"this phrase is longer than {_LONGEST_PHRASE} characters; write one rule a line")
    if label not in labels:
        if not _LABEL.fullmatch(label):
            raise ValueError(
                f"{label[:40]!r} cannot be a label; give one word other than O, after the phrase"
            )
        if pattern in ("PER", "PERSON", "ORG", "LOC", "GPE", "MISC") and not label.isupper():
            raise ValueError("the label seems to come first; swap the columns, or name them in a header row")
        labels.add(label)
