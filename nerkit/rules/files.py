"""Rule files: tab-separated rows, or JSON lines as spaCy's entity ruler has them."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from nerkit.errors import NerkitError
from nerkit.formats.sources import row_batches, source_name

Kind = Literal["phrase", "caseless", "regex"]
Rule = tuple[Kind, str, str, str]  # the kind, the pattern, the label, and the id or ""

LONGEST_PHRASE = 1000
REGEX_PREFIX = "regex:"
_HEADINGS = {
    **dict.fromkeys(["phrase", "pattern", "text", "name", "term", "entity", "alias"], "phrase"),
    **dict.fromkeys(["label", "type", "tag", "class", "category"], "label"),
    "id": "id",
}
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_LABEL = re.compile(r'(?!O$)[^\s"\x00-\x1f\x7f-\x9f\ud800-\udfff]+')


def read_rules(path: str | Path, encoding: str) -> Iterator[tuple[int, Rule]]:
    """Each rule of a file, after its line number."""
    name = source_name(path)
    columns: list[int] | None = None
    labels: set[str] = set()
    for number, line in enumerate(chain.from_iterable(row_batches(path, encoding)), 1):
        bare = line.strip()
        if not bare or (bare[0] == "#" and ("\t" not in bare or bare[1] in " #")):
            continue
        try:
            if bare[0] == "{" and bare[1:].lstrip()[:1] == '"':
                rule = _from_json(bare)
            else:
                fields = _fields(line)
                if not labels and not columns and (columns := _header(fields)):
                    continue
                rule = _from_row(
                    [fields[c] if c < len(fields) else "" for c in columns] if columns else fields
                )
            _check(rule, labels)
        except ValueError as error:
            raise NerkitError(str(error), name, number) from None
        yield number, rule
    if not labels:
        raise NerkitError("there are no rules in this file", name)


def _fields(line: str) -> list[str]:
    fields = [field.strip() for field in line.rstrip().split("\t")]
    if '"' in line:  # as spreadsheets quote a cell
        return [
            m[1].replace('""', '"').strip() if (m := _QUOTED.fullmatch(field)) else field for field in fields
        ]
    return fields


def _header(fields: list[str]) -> list[int] | None:
    """The columns of the phrase, the label and any id, if this row names them."""
    names = [_HEADINGS.get(field.lower()) for field in fields]
    if "phrase" in names and "label" in names:
        return [names.index(name) for name in ("phrase", "label", "id") if name in names]
    return None


def _from_row(fields: list[str]) -> Rule:
    if not 2 <= len(fields) <= 3:
        found = "no label after a tab" if len(fields) < 2 else f"{len(fields)} columns"
        raise ValueError(f"this line has {found}; write PHRASE<tab>LABEL[<tab>ID], or one JSON object a line")
    pattern, label, identifier = fields[0], fields[1], fields[2] if len(fields) == 3 else ""
    if pattern.startswith(REGEX_PREFIX):
        return "regex", pattern.removeprefix(REGEX_PREFIX).lstrip(), label, identifier
    return "phrase", pattern, label, identifier


def _from_json(line: str) -> Rule:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f"this is not JSON ({getattr(error, 'msg', error)}); write one object a line"
        ) from None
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
    if len(pattern) > LONGEST_PHRASE and kind != "regex":
        raise ValueError(f"this phrase is longer than {LONGEST_PHRASE} characters; write one rule a line")
    if label not in labels:
        if not _LABEL.fullmatch(label):
            raise ValueError(
                f"{label[:40]!r} cannot be a label; give one word other than O, after the phrase"
            )
        if pattern in ("PER", "PERSON", "ORG", "LOC", "GPE", "MISC") and not label.isupper():
            raise ValueError("the label seems to come first; swap the columns, or name them in a header row")
        labels.add(label)
