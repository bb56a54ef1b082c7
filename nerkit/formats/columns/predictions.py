"""Which tag columns are gold and which are predicted, when either may have several layers."""

from collections.abc import Iterable, Sequence
from itertools import chain

from nerkit.documents import Corpus, Span, sentences_of
from nerkit.errors import NerkitError
from nerkit.formats.columns.layout import Layout, holds_entities
from nerkit.formats.columns.tags import ILLEGAL, TagColumn, are_layers


def predicted_columns(layout: Layout, gold: Corpus) -> list[int]:
    """The layers of a prediction file. `nerkit tag` adds them to a file's own columns, gold's too."""
    if by_name := layout.named_predictions():
        return by_name[-1:]
    gold_spans = [sentence.spans for sentence in sentences_of(gold.documents)]
    labels = {span.label for span in chain.from_iterable(gold_spans)}
    candidates = layout.candidates()
    final = layout.filled()[-1]
    if final > candidates[-1] and labels.issuperset(layout.table.columns[final]):
        candidates.append(final)  # plain labels, with no `O` to give them away
    last = layout.read(candidates[-1])
    if layout.named:
        if last.index <= max(layout.named) or (any(last.spans) and not last.labels() & labels):
            return layout.named
        candidates = [index for index in candidates if index > max(layout.named)]
    if gold.task == "tokens" or len(candidates) == 1:
        return [last.index]

    columns = [*layout.readable(candidates[:-1]), last]
    after_gold = columns if layout.named else _after_copy(columns, gold_spans)
    columns = after_gold or columns
    while len(columns) > 1 and not any(columns[-1].spans) and (after_gold or columns[-2].labels() & labels):
        columns.pop()  # a layer in which nothing was found
    return _indices(_groups(columns, related=bool(after_gold))[-1])


def _after_copy(columns: list[TagColumn], gold: Sequence[Sequence[Span]]) -> list[TagColumn]:
    """The columns after those that repeat the gold spans, if some do."""
    wanted = _outline(gold)
    outlines = [_outline(column.spans) for column in columns]
    for first in range(len(columns)):
        seen: list[tuple[int, str]] = []
        for stop, outline in enumerate(outlines[first:], first + 1):
            if (seen := sorted(seen + outline)) == wanted:
                return columns[stop:]
    return []


def _outline(spans: Iterable[Sequence[Span]]) -> list[tuple[int, str]]:
    """What two copies of an annotation share, however their sentences are cut."""
    return sorted((span.end - span.start, span.label) for span in chain.from_iterable(spans))


def gold_and_predicted_columns(layout: Layout) -> tuple[list[int], list[int]]:
    """The columns that the user or the header names, or else the last two, as conlleval takes them."""
    named, candidates = layout.named, layout.candidates()
    if len(layout.options.tag_columns) == 2:
        return named[:1], named[1:]
    if by_name := layout.named_predictions():
        gold = _indices(layout.annotation())
        if by_name[-1] in gold:
            raise _no_predictions(layout, "has predictions, but no column that is plainly gold")
        return gold, by_name[-1:]
    if named:
        later = [index for index in candidates if index > max(named)]
        if not later:
            raise _no_predictions(layout, "has no predictions after its gold tags")
        return named, later if len(named) > 1 else later[-1:]

    if len(candidates) < 2 or not holds_entities(layout.table.columns[candidates[-1]]):
        # Without prefixes, as with parts of speech, a column is known only by its place.
        filled = layout.filled()
        if len(filled) < 2 or _unrelated(*map(layout.read, filled[-2:])):
            raise _no_predictions(layout, "has only one column of these tags")
        return filled[-2:-1], filled[-1:]
    return _last_two_groups(layout, candidates)


def _last_two_groups(layout: Layout, candidates: list[int]) -> tuple[list[int], list[int]]:
    """Gold and predicted entities, either of which may be a set of layers."""
    groups = _groups([*layout.readable(candidates[:-2]), *map(layout.read, candidates[-2:])])
    while len(groups) > 2 and not _labels(groups[-1]) and _may_predict(*groups[-3:-1]):
        groups.pop()  # a layer in which nothing was found
    gold, predicted = groups[-2] if len(groups) > 1 else [], groups[-1]
    shared = _labels(gold) & _labels(predicted)
    if len(predicted) > 1 and not shared:
        if len(predicted) == 2 and _may_be_mistakes(*predicted):
            return [predicted[0].index], [predicted[1].index]
        raise _no_predictions(layout, "has nested entities in its last columns, not gold and predicted tags")
    if layout.is_chunks(gold[0].index) and _labels(predicted) and not shared:
        raise _no_predictions(layout, "has chunks and entities, not gold and predicted tags")
    return _indices(gold), _indices(predicted)


def _unrelated(first: TagColumn, second: TagColumn) -> bool:
    return first.task != second.task and not first.labels() & second.labels()


def _may_predict(gold: Sequence[TagColumn], predicted: Sequence[TagColumn]) -> bool:
    return bool(_labels(gold) & _labels(predicted)) or (len(gold) > 1 and not _labels(predicted))


def _may_be_mistakes(outer: TagColumn, inner: TagColumn) -> bool:
    """Boundary errors look like nesting, if there is one, or they are ill-formed or keep gold's labels."""
    illegal = sum(problem.kind == ILLEGAL for problem in inner.problems)
    keeps_labels = all(
        any(one.start <= span.start < one.end and one.label == span.label for one in holders)
        for holders, spans in zip(outer.spans, inner.spans, strict=True)
        for span in spans
    )
    return inner.size() == 1 or 10 * illegal > inner.size() or keeps_labels


def _groups(columns: Sequence[TagColumn], related: bool = False) -> list[list[TagColumn]]:
    """The columns in runs that are layers of one annotation."""
    groups: list[list[TagColumn]] = []
    for column in columns:
        if groups and are_layers(groups[-1][-1].spans, column.spans, related):
            groups[-1].append(column)
        else:
            groups.append([column])
    return groups


def _labels(group: Sequence[TagColumn]) -> set[str]:
    return {label for column in group for label in column.labels()}


def _indices(group: Sequence[TagColumn]) -> list[int]:
    return [column.index for column in group]


def _no_predictions(layout: Layout, found: str) -> NerkitError:
    advice = "give --model or --pred, or name the gold and the predicted column with two --tag-column options"
    return NerkitError(f"this file {found}; {advice}", layout.table.source)
