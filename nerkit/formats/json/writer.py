"""Documents as JSONL, a record to a line."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, starmap
from json.encoder import encode_basestring
from typing import Any

from nerkit.crf.found import Found
from nerkit.documents import Document, Task
from nerkit.formats.places import entity_columns
from nerkit.text.offsets import with_text
from nerkit.text.tokens import Tokens

# JSON allows these raw, but some readers end a line at the first three, and UTF-8 cannot hold the rest.
_UNSAFE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def jsonl_record(document: Document, fields: Mapping[str, Any] | None = None) -> Iterator[str]:
    """A line that keeps the other `fields`."""
    document = with_text(document)
    entities = (Document([one], document.text).entities() for one in document.sentences if one.spans)
    return record_of(document.text or "", (", ".join(starmap(_entity, some)) for some in entities), fields)


def record_of(text: str, entities: Iterable[str], fields: Mapping[str, Any] | None = None) -> Iterator[str]:
    """A line, in pieces so that a long text's `entities`, which are JSON already, are never all held."""
    before = "{"
    for key, value in {**(fields or {}), "text": text, "entities": None}.items():
        if key == "entities":
            yield before + '"entities": ['
            before = ""
            for some in filter(None, entities):
                yield before + some
                before = ", "
            yield "]"
        else:
            yield f"{before}{_json(key)}: {_json(value)}"
        before = ", "
    yield "}\n"


def as_json(tokens: Tokens, found: Found) -> list[str]:
    """Each text's entities, for `record_of`."""
    columns, edges = entity_columns(tokens, found)
    entities = list(map(_entity, *columns))
    return [", ".join(entities[start:end]) for start, end in pairwise(edges)]


def jsonl_line(document: Document, fields: Mapping[str, Any] | None = None) -> str:
    return "".join(jsonl_record(document, fields))


def jsonl_file(documents: Sequence[Document], task: Task = "entities") -> Iterator[str]:
    """A file that reads back to the same tokens, sentences and unknown tags."""
    for document in map(with_text, documents):
        offsets, unknown = [], []
        for sentence in document.sentences:
            pairs = zip(sentence.offsets, sentence.tokens, strict=True)
            ranges = [(start, start + len(token)) for start, token in pairs]
            offsets.append(ranges)
            unknown += [ranges[token] for token in sentence.unknown]
        fields: dict[str, Any] = {"text": None, "entities": None}  # for the order of the keys
        if task != "entities":
            fields["task"] = task
        if document.annotates is not None:
            fields["annotates"] = sorted(document.annotates)
        if unknown:
            fields["unknown"] = unknown
        yield jsonl_line(document, {**fields, "token_offsets": offsets})


def _entity(start: int, end: int, label: str, text: str, score: float | None, identifier: str | None) -> str:
    members = f'"start": {start}, "end": {end}, "label": {_json(label)}, "text": {_json(text)}'
    if score is not None:
        members += f', "score": {round(float(score), 4)}'
    if identifier is not None:
        members += f', "id": {_json(identifier)}'
    return f"{{{members}}}"


def _json(value: object) -> str:
    text = encode_basestring(value) if type(value) is str else _encode(value)
    return text if text.isascii() else _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
