"""Where the score comes from: counts by label, by depth, and by whether the model has seen the words."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from nerkit.documents import Span
from nerkit.evaluation.comparison import Compared
from nerkit.evaluation.mistakes import Match
from nerkit.evaluation.scores import Counts
from nerkit.schemes import OUTSIDE

# For each word: is it in the model's training data, and is it in its vectors?
Coverage = Callable[[list[str]], tuple[list[bool], list[bool]] | None]

# Ma & Hovy's groups, by whether an entity has a word out of the training data, and one out of the vectors.
WORD_GROUPS = {(False, False): "IV", (True, False): "OOTV", (False, True): "OOEV", (True, True): "OOBV"}


def by_label(matches: Iterable[Match]) -> dict[str, Counts]:
    """The labels of both sides, those with most gold entities first."""
    counts = _tally(
        (match, match.gold and match.gold.label, match.predicted and match.predicted.label)
        for match in matches
    )
    return dict(sorted(counts.items(), key=lambda item: (-item[1].gold, item[0])))


def confusion(matches: Iterable[Match]) -> Counter[tuple[str, str]]:
    """Matches by gold and predicted label, whatever their boundaries. `O` stands for no entity."""
    return Counter(
        (truth.label if truth else OUTSIDE, guess.label if guess else OUTSIDE) for _, truth, guess in matches
    )


def by_depth(sentences: Iterable[Compared]) -> dict[str, Counts]:
    """Outer against outer and inner against inner, or nothing if no entity holds another."""
    grouped = []
    for compared in sentences:
        if compared.matches:
            gold, predicted = _depths(compared.gold), _depths(compared.predicted)
            grouped += [
                (each, gold.get(each.gold), predicted.get(each.predicted)) for each in compared.matches
            ]
    counts = _tally(grouped)
    return {depth: counts[depth] for depth in ("outer", "inner")} if "inner" in counts else {}


def _depths(spans: Iterable[Span]) -> dict[Span | None, str]:
    depths: dict[Span | None, str] = {}
    reach = 0
    # The label settles which of two entities on the same tokens is outer, in the same way on both sides.
    for span in sorted(spans, key=lambda span: (span.start, -span.end, span.label)):
        depths[span] = "inner" if span.end <= reach else "outer"
        reach = max(reach, span.end)
    return depths


def by_word_group(sentences: Sequence[Compared], coverage: Coverage) -> dict[str, Counts]:
    """Each entity, gold or predicted, falls in the group of its own words."""
    words = list({token for compared in sentences for token in compared.sentence.tokens})
    if (covered := coverage(words)) is None:
        return {}
    trained, embedded = ({word for word, has in zip(words, flags, strict=True) if has} for flags in covered)

    def group(span: Span | None, compared: Compared) -> str | None:
        if span is None:
            return None
        own = compared.sentence.tokens[span.start : span.end]
        return WORD_GROUPS[not trained.issuperset(own), not embedded.issuperset(own)]

    counts = _tally(
        (match, group(match.gold, compared), group(match.predicted, compared))
        for compared in sentences
        for match in compared.matches
    )
    return {name: counts.get(name, Counts()) for name in WORD_GROUPS.values()}


def _tally(grouped: Iterable[tuple[Match, str | None, str | None]]) -> dict[str, Counts]:
    """Counts by group, from each match with the groups of its gold and its predicted entity."""
    gold, predicted, correct = Counter[str | None](), Counter[str | None](), Counter[str | None]()
    for match, truth, guess in grouped:
        gold[truth] += 1
        predicted[guess] += 1
        correct[truth] += match.kind == "correct" and truth == guess
    return {name: Counts(gold[name], predicted[name], correct[name]) for name in gold | predicted if name}
