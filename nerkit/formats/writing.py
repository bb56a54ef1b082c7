"""Documents as CoNLL and as JSONL records. `nerkit tag` calls these for every document."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from nerkit.documents import Document, Sentence, Span, Task, layers
from nerkit.schemes import OUTSIDE, UNKNOWN, encode
from nerkit.text.offsets import with_text

_BREAKS_ROW = re.compile("[\t\n\r]")
# JSON allows these raw, but some readers end a line at the first three, and UTF-8 cannot hold the rest.
_UNSAFE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def tag_columns(sentence: Sentence, task: Task, depth: int = 1, scheme: str = "bio") -> list[list[str]]:
    """A sentence's tags in `depth` columns, outermost first, without spans that are deeper or cross."""
    length, spans = len(sentence.tokens), sentence.spans
    if task == "tokens":
        tags = [UNKNOWN] * length
        for start, end, label, _, _ in spans:
            tags[start:end] = [label] * (end - start)
        return [tags]
    nested = layers(spans)[0] if len(spans) > 1 else [spans]
    columns = [encode(nested[level] if level < len(nested) else (), length, scheme) for level in range(depth)]
    for token in sentence.unknown:
        if columns[0][token] == OUTSIDE:
            for column in columns:
                column[token] = UNKNOWN
    return columns


def conll_text(document: Document, task: Task = "entities", depth: int = 1, scheme: str = "bio") -> str:
    """A row for each token, with its extra columns and its tags, and a blank line after each sentence."""
    blocks = []
    is_plain = (task, depth, scheme) == ("entities", 1, "bio")
    for sentence in document.sentences:
        tokens, letters = sentence.tokens, "".join(sentence.tokens)
        if "\t" in letters or "\n" in letters or "\r" in letters:
            tokens = list(map(as_cell, tokens))
        if is_plain and not (sentence.columns or sentence.unknown):
            blocks += _bio_rows(tokens, sentence.spans)
        else:
            rows = zip(tokens, *sentence.columns, *tag_columns(sentence, task, depth, scheme), strict=True)
            blocks += ["\n".join(map("\t".join, rows)), "\n\n"]
    return "".join(blocks)


def _bio_rows(tokens: list[str], spans: list[Span]) -> list[str]:
    """What `tag` mostly writes, three times as fast: each run of tokens with one tag is a single join."""
    pieces, done = [], 0
    for start, end, label, _, _ in spans:
        if start >= done:
            pieces += ["\tO\n".join(tokens[done : start + 1]), f"\tB-{label}\n"]
            if end - start > 1:
                pieces.append(f"\tI-{label}\n".join([*tokens[start + 1 : end], ""]))
            done = end
    pieces.append("\tO\n".join([*tokens[done:], "\n"]))
    return pieces


def as_cell(text: str) -> str:
    return _BREAKS_ROW.sub(" ", text)


def layers_comment(depth: int, extra_columns: int = 0) -> str:
    """The line that makes readers take `conll_text`'s tags as layers, however few entities they hold."""
    numbers = range(2 + extra_columns, 2 + extra_columns + depth)
    return f"# layers = {' '.join(map(str, numbers))}\n" if depth > 1 else ""


def jsonl_line(document: Document, fields: Mapping[str, Any] | None = None) -> str:
    """A record and its line end. `fields` come first, and keep all their keys but `text` and `entities`."""
    document = with_text(document)
    return json_line({**(fields or {}), "text": document.text, "entities": _entity_records(document)})


def jsonl_pieces(
    text: str, parts: Iterable[list[Sentence]], fields: Mapping[str, Any] | None
) -> Iterator[str]:
    """The same line for a text whose sentences come a part at a time, so that they need not all be held."""
    others = {key: value for key, value in (fields or {}).items() if key != "entities"}
    yield json_line({**others, "text": text, "entities": []}).removesuffix("]}\n")
    separator = ""
    for sentences in parts:
        if records := _entity_records(Document(sentences, text)):
            yield separator + json_line(records)[1:-2]
            separator = ", "
    yield "]}\n"


def _entity_records(document: Document) -> list[dict[str, Any]]:
    records = []
    for start, end, label, text, score, identifier in document.entities():
        record: dict[str, Any] = {"start": start, "end": end, "label": label, "text": text}
        if score is not None:
            record["score"] = round(float(score), 4)
        if identifier is not None:
            record["id"] = identifier
        records.append(record)
    return records


def json_line(record: Mapping[str, Any] | Sequence[Any]) -> str:
    line = _to_json(record)
    if not line.isascii():
        line = _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
    return line + "\n"
