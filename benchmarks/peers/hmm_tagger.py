"""A first-order hidden Markov model on NLTK. Rare words are replaced by their shape."""

from collections import Counter
from collections.abc import Sequence

from nltk.probability import LidstoneProbDist
from nltk.tag.hmm import HiddenMarkovModelTrainer
from peers.crfsuite_tagger import shape


class Tagger:
    def __init__(self, examples: Sequence[tuple[list[str], list[str]]]) -> None:
        self.counts = Counter(token for tokens, _ in examples for token in tokens)
        self.hmm = HiddenMarkovModelTrainer().train_supervised(
            [list(zip(self.symbols(tokens), tags, strict=True)) for tokens, tags in examples],
            estimator=lambda counts, bins: LidstoneProbDist(counts, 0.01, bins),
        )

    def symbols(self, tokens: list[str]) -> list[str]:
        return [token if self.counts[token] > 1 else f"<{shape(token)}>" for token in tokens]

    def tag(self, tokens: list[str]) -> list[str]:
        return self.hmm.best_path(self.symbols(tokens))
