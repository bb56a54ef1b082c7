"""Labelled JSON: records with a text and character spans, or with lists of tokens and tags."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeGuard

from nerkit.documents import Entity
from nerkit.errors import Problem
from nerkit.formats.columns.table import Table, declared_labels
from nerkit.formats.json import label_studio
from nerkit.formats.json.annotations import Annotated, entities_of
from nerkit.formats.json.records import Record
from nerkit.formats.json.span_keys import (
    LABEL_STUDIO,
    OWN_KEY,
    PRODIGY,
    are_predicted,
    chosen_keys,
    passed_over,
    span_keys,
    spans_under,
    tool_of,
)
from nerkit.formats.options import ReadOptions
from nerkit.formats.spans.texts import SKIPPED, LabelledText, LabelledTexts, Range

_ENTITY_TAG_KEYS = ("ner_tags", "ner", "ner_labels", "tags", "labels", "label")
_TAG_KEYS = (*_ENTITY_TAG_KEYS, "upos", "pos_tags")
_DOCCANO_KEYS = ("label", "labels", "annotations")


def read_records(
    records: list[Record], options: ReadOptions, predicted: bool = False
) -> LabelledTexts | Table:
    """The first record with tokens says whether the file has lists of tags, or else character spans.

    `nerkit tag` keeps a record's own labels beside its entities. Those count only if they are `predicted`.
    """
    wanted = [OWN_KEY] if predicted else map(str, options.tag_columns)
    named = [key for key in wanted if any(record.fields.get(key) is not None for record in records)]
    for record in records[:100]:
        key = record.token_key(options.token_column)
        if key and record.fields[key]:
            values = [record.fields[name] for name in named if record.fields.get(name)]
            has_spans = not any(map(_is_column, values)) if named else _has_spans(record, records)
            if has_spans and record.text(options.token_column) is not None:
                break
            table = _token_table(records, record, key)
            if not named and table.layers and span_keys(record).get(OWN_KEY):
                table.problems.append(passed_over(OWN_KEY, [str(table.layers[0])], table.source))
            return table
    return _labelled_texts(records, named, options)


def _has_spans(record: Record, records: Sequence[Record]) -> bool:
    """Beside a list of tags, spans count unless they are a model's, or another tool's and empty."""
    held, tag_key = span_keys(record), _tag_key(record)
    if tag_key in _ENTITY_TAG_KEYS and any(are_predicted(spans_under(one, OWN_KEY)) for one in records):
        return False
    return OWN_KEY in held or any(held.values()) or bool(held and not tag_key)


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


def _labelled_texts(records: list[Record], named: list[str], options: ReadOptions) -> LabelledTexts:
    found = LabelledTexts(records[0].source, "JSON records: text with character spans")
    if records[0].fields.get("task") == "tokens":
        found.task = "tokens"
    has_results = any(map(label_studio.is_exported, records))
    reads_tasks = set(named) <= {"annotations", "completions"}
    tasks: list[Record] = []
    by_tool: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        # A task that nobody has labelled or tagged yet has its text only in `data`.
        is_bare = record.text_key() is None and OWN_KEY not in record.fields
        is_task = reads_tasks and label_studio.is_task(record) and (has_results or is_bare)
        (tasks if is_task else by_tool[tool_of(record)]).append(record)

    annotated = list(label_studio.task_texts(tasks, options.token_column, found.problems))
    for tool, own in by_tool.items():
        keys = named or chosen_keys(own, tool, found.problems)
        if not keys and not tool and len(own) == len(records):
            if records[0].text(options.token_column) is None:
                raise records[0].lacks_text()
            raise records[0].error(
                'no record has labels; list them in "entities", each with start, end and label'
            )
        annotated += _annotated(own, tool, keys, options, found.problems)
    places = {id(record): place for place, record in enumerate(records)}
    annotated.sort(key=lambda one: places[id(one.record)])
    found.texts = list(map(_labelled, annotated, entities_of(annotated, found.problems)))
    return found


def _annotated(
    records: list[Record], tool: str, keys: list[str], options: ReadOptions, problems: list[Problem]
) -> Iterator[Annotated]:
    """The records that somebody has annotated. The words of the others must not be learnt as `O`."""
    for record in label_studio.chosen_rows(records, problems) if tool == LABEL_STUDIO else records:
        if tool == PRODIGY and record.fields["answer"] != "accept":
            problems.append(record.problem(SKIPPED, f"its answer is {record.fields['answer']!r}"))
            continue
        if (text := record.text(options.token_column)) is None:
            raise record.lacks_text()
        if not tool and all(record.fields.get(key) is None for key in keys):
            problems.append(record.problem("record without labels", "it is read as having no entities"))
        spans = [span for key in keys for span in spans_under(record, key)]
        if label_studio.holds_regions(spans):
            spans = label_studio.spans_of(spans, record)
        yield Annotated(record, text, spans, bool(spans) and _is_doccanos(spans[0], keys))


def _is_doccanos(span: object, keys: list[str]) -> bool:
    if isinstance(span, dict):
        return "start_offset" in span
    return any(key in _DOCCANO_KEYS for key in keys)


def _labelled(one: Annotated, entities: list[Entity]) -> LabelledText:
    record, text = one.record, one.text
    unknown = [(entity.start, entity.end) for entity in entities if not entity.label]
    if record.fields.get("_view_id") == "ner":  # Prodigy asked only whether the highlighted span is right
        unknown = [(0, len(text))]
    elif record.fields.get("unknown"):
        unknown += _ranges(record.fields["unknown"], "unknown", text, record)
    tokens = _own_tokens(record, text) if "token_offsets" in record.fields else None
    entities = [entity for entity in entities if entity.label]
    return LabelledText(text, record.source, record.line, entities, unknown, _annotates(record), tokens)


def _own_tokens(record: Record, text: str) -> list[list[Range]]:
    """The tokens that `preprocess` writes into a record, so that converting a file does not change them."""
    listed = record.fields["token_offsets"]
    if not isinstance(listed, list):
        raise record.error('"token_offsets" must have a list for each sentence; or remove them')
    sentences = [_ranges(ranges, "token_offsets", text, record) for ranges in listed]
    ranges = [(0, 0), *(token for tokens in sentences for token in tokens), (len(text), len(text))]
    if any(end > start or text[end:start].strip() for (_, end), (start, _) in pairwise(ranges)):
        raise record.error('"token_offsets" do not fit the text; remove them to have it tokenised afresh')
    return sentences


def _ranges(value: object, key: str, text: str, record: Record) -> list[Range]:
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
