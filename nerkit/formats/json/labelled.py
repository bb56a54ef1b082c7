"""Labelled JSON: records with a text and character spans, or with lists of tokens and tags."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeGuard

from nerkit.documents import Corpus, Document, Sentence, Task
from nerkit.errors import NerkitError
from nerkit.formats.columns.table import Table, declared_labels
from nerkit.formats.columns.tags import STRAY
from nerkit.formats.json.annotations import entities_of, is_annotated, reason_to_skip, span_key, spans_under
from nerkit.formats.json.records import Record
from nerkit.formats.options import ReadOptions
from nerkit.schemes import OUTSIDE
from nerkit.text.placement import annotate, crossing_problems
from nerkit.text.tokenizer import Tokenizer

_TAG_KEYS = ("ner_tags", "ner", "ner_labels", "tags", "labels", "label", "upos", "pos_tags")
_TEXTS_AT_ONCE = 500


def read_records(records: list[Record], options: ReadOptions) -> Corpus | Table:
    """The first record with tokens says whether the file has lists of tags, or else character spans."""
    named = [key for key in map(str, options.tag_columns) if any(key in record.fields for record in records)]
    for record in records[:100]:
        key = record.token_key(options.token_column)
        if key and record.fields[key]:
            values = [record.fields[name] for name in named if record.fields.get(name)]
            has_spans = not any(map(_is_column, values)) if named else _has_spans(record)
            if has_spans and record.text(options.token_column) is not None:
                break
            return _token_table(records, record, key)
    if named:
        records = [_with_named_spans(record, named) for record in records]
    return _span_corpus(records, options)


def _with_named_spans(record: Record, keys: list[str]) -> Record:
    """The record with the spans under these keys as its entities, in place of any others."""
    if keys == [span_key(record)]:  # it is read anyway, and in the way of the tool that it comes from
        return record
    spans = [span for key in keys for span in spans_under(record, key)]
    return record._replace(fields={**record.fields, "entities": spans})


def _has_spans(record: Record) -> bool:
    """Beside a list of tags, an empty list of spans counts only if it is nerkit's own."""
    key = span_key(record)
    return key == "entities" or bool(key and (record.fields[key] or not _tag_key(record)))


def _tag_key(record: Record) -> str | None:
    return next((key for key in _TAG_KEYS if _is_column(record.fields.get(key))), None)


def _is_column(values: object) -> TypeGuard[list[str | int]]:
    return isinstance(values, list) and {str, int}.issuperset(map(type, values))


def _token_table(records: list[Record], first: Record, token_key: str) -> Table:
    """Hugging Face's layout: each list that is always as long as the tokens is a column."""

    def fits(record: Record, key: str) -> bool:
        values = record.fields.get(key)
        return _is_column(values) and len(values) == len(record.fields[token_key])

    tag_key = _tag_key(first)
    for record in records:
        if not _is_column(tokens := record.fields.get(token_key)):
            raise record.error(f'this record has no list of strings "{token_key}", as others do')
        if tag_key and not fits(record, tag_key):
            raise record.error(f'"{tag_key}" must list a tag for each of the {len(tokens)} tokens')
    keys = [key for key in first.fields if key != token_key and all(fits(record, key) for record in records)]
    if not keys:
        raise first.error(f'there are no tags for "{token_key}"; add a list "tags", with one for each token')

    keys.insert(0, token_key)
    table = Table(first.source, "JSON lists", [[] for _ in keys], [key.lower() for key in keys])
    table.token, table.layers = 0, (tag_key,) if tag_key else ()
    for record in records:
        if length := len(record.fields[token_key]):
            cells = (map(str, record.fields[key]) for key in keys)
            table.add(cells, [record.line] * length, annotates=_annotates(record))
    return table


def _span_corpus(records: list[Record], options: ReadOptions) -> Corpus:
    source = records[0].source
    if options.extra_columns:
        raise NerkitError("extra columns are needed, and text with spans has none; use a column file", source)
    if not any(map(is_annotated, records)):
        if records[0].text(options.token_column) is None:
            raise records[0].lacks_text()
        raise records[0].error(
            'no record has labels; list them in "entities", each with start, end and label'
        )
    task: Task = "tokens" if records[0].fields.get("task") == "tokens" else "entities"
    corpus = Corpus([], source, options.task or task, layout="JSON records: text with character spans")

    kept = []
    for record in records:
        if reason := reason_to_skip(record):
            corpus.problems.append(record.problem("skipped record", reason))
        elif (text := record.text(options.token_column)) is None:
            raise record.lacks_text()
        else:
            kept.append((record, text))

    # The text is split as a model that is trained on it will have to split it.
    sample = kept[:: len(kept) // _TEXTS_AT_ONCE + 1]
    tokenizer = Tokenizer.fitting([text for _, text in sample], [entities_of(*each, []) for each in sample])
    for start in range(0, len(kept), _TEXTS_AT_ONCE):
        batch = kept[start : start + _TEXTS_AT_ONCE]
        split = tokenizer.split(["" if "token_offsets" in record.fields else text for record, text in batch])
        for (record, text), document in zip(batch, split, strict=True):
            sentences = _own_tokens(record, text) if "token_offsets" in record.fields else document.sentences
            document = Document(sentences, text, source, _annotates(record))
            corpus.documents.append(_annotated(document, text, record, corpus))
    return corpus


def _annotated(document: Document, text: str, record: Record, corpus: Corpus) -> Document:
    problems = corpus.problems
    if not is_annotated(record):
        problems.append(record.problem("record without labels", "it is read as having no entities"))
    entities = entities_of(record, text, problems)
    if corpus.task == "entities" and any(entity.label == OUTSIDE for entity in entities):
        problems.append(record.problem(STRAY, "spans with the label O are left out"))
        entities = [entity for entity in entities if entity.label != OUTSIDE]
    document, found = annotate(document, entities, line=record.line)
    problems += found
    unknown = _unknown_characters(document, text, record)
    for sentence in document.sentences:
        if unknown:
            inside = (token for token, offset in enumerate(sentence.offsets) if unknown[offset])
            sentence.unknown = sorted({*sentence.unknown, *inside}) or ()
        if len(sentence.spans) > 1:
            problems += crossing_problems(sentence, record.source)
    return document


def _unknown_characters(document: Document, text: str, record: Record) -> bytearray | None:
    """A flag for each character, if the record says that some tags are not known."""
    if record.fields.get("_view_id") == "ner":  # Prodigy asked only whether the highlighted span is right
        unknown, ranges = False, [entity[:2] for entity in document.entities()]
    elif record.fields.get("unknown"):
        unknown, ranges = True, _ranges(record.fields["unknown"], "unknown", text, record)
    else:
        return None
    flags = bytearray([not unknown]) * len(text)
    for start, end in ranges:
        flags[start:end] = bytes([unknown]) * (end - start)
    return flags


def _own_tokens(record: Record, text: str) -> list[Sentence]:
    """The tokens that `preprocess` writes into a record, so that converting a file does not change them."""
    listed = record.fields["token_offsets"]
    if not isinstance(listed, list):
        raise record.error('"token_offsets" must have a list for each sentence; or remove them')
    sentences = [_ranges(ranges, "token_offsets", text, record) for ranges in listed]
    ranges = [(0, 0), *(token for tokens in sentences for token in tokens), (len(text), len(text))]
    if any(end > start or text[end:start].strip() for (_, end), (start, _) in pairwise(ranges)):
        raise record.error('"token_offsets" do not fit the text; remove them to have it tokenised afresh')
    return [
        Sentence([text[start:end] for start, end in tokens], offsets=[start for start, _ in tokens])
        for tokens in sentences
        if tokens
    ]


def _ranges(value: object, key: str, text: str, record: Record) -> list[tuple[int, int]]:
    ranges = []
    for pair in value if isinstance(value, list) else [None]:
        match pair:
            case [int(start), int(end)] if 0 <= start < end <= len(text):
                ranges.append((start, end))
            case _:
                raise record.error(f'"{key}" must list [start, end] pairs within the text')
    return ranges


def _annotates(record: Record) -> frozenset[str] | None:
    labels: Sequence[str] | None = record.fields.get("annotates")
    if labels is None:
        return None
    if isinstance(labels, str):
        return declared_labels(labels)
    if isinstance(labels, list) and all(isinstance(label, str) for label in labels):
        return frozenset(labels)
    raise record.error('"annotates" must be a list of labels, such as ["PER", "LOC"]')
