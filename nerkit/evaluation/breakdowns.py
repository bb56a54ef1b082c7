"""Where the score comes from: counts by label, by depth, and by whether the model has seen the words."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from nerkit.documents import Span
from nerkit.evaluation.comparison import Compared
from nerkit.evaluation.mistakes import Match
from nerkit.evaluation.scores import Counts, identity
from nerkit.schemes import OUTSIDE

# For each word: is it in the model's training data, and is it in its vectors?
Coverage = Callable[[list[str]], tuple[list[bool], list[bool]] | None]

# Ma & Hovy's groups, by whether an entity has a word out of the training data, and one out of the vectors.
WORD_GROUPS = {(False, False): "IV", (True, False): "OOTV", (False, True): "OOEV", (True, True): "OOBV"}


def by_label(matches: Sequence[Match]) -> dict[str, Counts]:
    """The labels of both sides, those with most gold entities first."""
    gold = Counter(match.gold.label for match in matches if match.gold)
    predicted = Counter(match.predicted.label for match in matches if match.predicted)
    correct = Counter(truth.label for kind, truth, _ in matches if truth and kind == "correct")
    labels = sorted(gold | predicted, key=lambda label: (-gold[label], label))
    return {label: Counts(gold[label], predicted[label], correct[label]) for label in labels}


def confusion(matches: Iterable[Match]) -> Counter[tuple[str, str]]:
    """Matches by gold and predicted label, whatever their boundaries. `O` stands for no entity."""
    return Counter(
        (truth.label if truth else OUTSIDE, guess.label if guess else OUTSIDE) for _, truth, guess in matches
    )


def by_depth(sentences: Iterable[Compared]) -> dict[str, Counts]:
    """Outer against outer and inner against inner, or nothing if no entity holds another."""
    outer, inner = [], []
    for compared in sentences:
        if compared.matches:
            gold, predicted = _depths(compared.gold), _depths(compared.predicted)
            outer.append(Counts.of(gold[0], predicted[0]))
            inner.append(Counts.of(gold[1], predicted[1]))
    return {"outer": Counts.sum(outer), "inner": Counts.sum(inner)} if any(map(any, inner)) else {}


def _depths(spans: Iterable[Span]) -> tuple[set[object], set[object]]:
    outer: set[object] = set()
    inner: set[object] = set()
    reach = 0
    # The label settles which of two entities on the same tokens is outer, in the same way on both sides.
    for span in sorted(spans, key=lambda span: (span.start, -span.end, span.label)):
        (inner if span.end <= reach else outer).add(identity(span))
        reach = max(reach, span.end)
    return outer, inner


def by_word_group(sentences: Sequence[Compared], coverage: Coverage) -> dict[str, Counts]:
    """Each entity, gold or predicted, falls in the group of its own words."""
    words = list({token for compared in sentences for token in compared.sentence.tokens})
    if (covered := coverage(words)) is None:
        return {}
    trained, embedded = ({word for word, has in zip(words, flags, strict=True) if has} for flags in covered)
    gold, predicted, correct = Counter[str](), Counter[str](), Counter[str]()
    for compared in sentences:
        hits = [truth for kind, truth, _ in compared.matches if truth and kind == "correct"]
        for tally, spans in (gold, compared.gold), (predicted, compared.predicted), (correct, hits):
            for span in spans:
                own = compared.sentence.tokens[span.start : span.end]
                tally[WORD_GROUPS[not trained.issuperset(own), not embedded.issuperset(own)]] += 1
    return {group: Counts(gold[group], predicted[group], correct[group]) for group in WORD_GROUPS.values()}
