"""How the labels of a starting model relate to those of the data, judged by the spans that they share."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from nerkit.documents import Document, Span, sentences_of
from nerkit.evaluation.comparison import compare, total
from nerkit.evaluation.scores import Counts
from nerkit.models.source import Source, find_spans
from nerkit.training.data import Data

_SAMPLE = 3000  # documents
_DRAWS_ON, _CONTINUES = 0.25, 0.4  # shares of a new label's spans that have the old label


@dataclass(frozen=True)
class Agreement:
    parents: dict[str, str]  # for a new label, the old one that it starts from
    unrelated: frozenset[str]  # the old labels that no new one draws on
    score: float  # the starting model's F1 on the data, if each label has a parent to itself; or else 0

    @classmethod
    def of(cls, start: Source, data: Data) -> "Agreement":
        documents, old = data.train[:: len(data.train) // _SAMPLE + 1], start.crf.tagset.labels
        found = find_spans(start, documents, scores=True)
        shares = _shares(documents, found)
        parents = {new: parent for (new, parent), share in shares.items() if share >= _CONTINUES}
        parents |= {label: label for label in data.labels if label in old}
        children = {parent: new for new, parent in parents.items()}
        drawn_on = {parent for (_, parent), share in shares.items() if share >= _DRAWS_ON}
        unrelated = frozenset(old) - drawn_on - children.keys() if data.task == "entities" else frozenset()
        renamed = (
            [span._replace(label=children[span.label]) for span in spans if span.label in children]
            for spans in found
        )
        counts = total(compare(documents, renamed)) if len(children) == len(data.labels) else Counts()
        return cls(parents, unrelated, counts.f1)


def _shares(documents: list[Document], found: list[list[Span]]) -> dict[tuple[str, str], float]:
    """For each new and old label, the share of the new one's spans that are found with the old one.

    A span counts for its score, since a model guesses at names of a new kind. Larger shares come later.
    """
    uses, pairs = Counter[str](), defaultdict[tuple[str, str], float](float)
    for sentence, spans in zip(sentences_of(documents), found, strict=True):
        span_at = {token: span for span in spans for token in range(span.start, span.end)}
        for span in sentence.spans:
            uses[span.label] += 1
            if (other := span_at.get((span.start + span.end) // 2)) and _are_alike(span, other):
                pairs[span.label, other.label] += other.score or 0
    # The 1 keeps a label's only example from counting as all of them.
    return {pair: pairs[pair] / (uses[pair[0]] + 1) for pair in sorted(pairs, key=pairs.__getitem__)}


def _are_alike(one: Span, other: Span) -> bool:
    """Whether they share more than half of the tokens that they cover between them."""
    shared = min(one.end, other.end) - max(one.start, other.start)
    return 2 * shared > max(one.end, other.end) - min(one.start, other.start)
