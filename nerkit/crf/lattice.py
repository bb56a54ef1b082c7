"""A linear-chain CRF over many sentences at once: Viterbi and forward-backward, in NumPy.

`emissions` is [tokens, tags], with the sentences end to end. `transitions` is [previous, next] and has
one more row and column than there are tags, for the sentence's edge: its row holds the start scores and
its column the end scores. A score of -inf forbids a tag or a transition; that is the only kind of mask.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from nerkit.arrays import Array, owners, starts_of
from nerkit.crf.grid import Grid

EDGE = -1

# With scores up to this size, a few steps of exp() stay inside float64, so sums can be matrix products.
_MODERATE = 100.0


class Lattice:
    """All tag sequences of some sentences, each of one token or more."""

    def __init__(self, emissions: Array, transitions: Array, lengths: Array) -> None:
        self.emissions = emissions
        self.transitions = transitions
        self.lengths = lengths
        self._grid = Grid.whole(lengths)
        self._step, self._lane = np.divmod(self._grid.cells, self._grid.tokens.shape[1])

    def best_path(self) -> Array:
        """Each token's tag on the best path through its sentence."""
        scores = self._on_grid(np.float32)
        transitions = self.transitions.astype(np.float32)
        into_tags = transitions[:, :EDGE, None]
        for previous, current in zip(scores[:-1], scores[1:, :EDGE], strict=True):
            current += np.maximum.reduce(previous[:, None] + into_tags)
        # Walking back repeats the sums for the chosen tags alone, which is cheaper than keeping pointers.
        path = np.full(self._grid.tokens.shape, EDGE)
        for step in range(len(path) - 2, 0, -1):
            (scores[step] + transitions.take(path[step + 1], axis=1)).argmax(axis=0, out=path[step])
        return path.ravel()[self._grid.cells]

    @cached_property
    def log_partition(self) -> Array:
        """For each sentence, the log of the sum of exp(score) over its paths."""
        first = starts_of(self.lengths)
        before, after = self._messages
        return np.logaddexp.reduce(before[first] + self.emissions[first] + after[first], axis=1)

    @cached_property
    def marginals(self) -> Array:
        """[tokens, tags]: the probability of each tag, which is also the gradient of `log_partition`."""
        before, after = self._messages
        return np.exp(before + self.emissions + after - self.log_partition.repeat(self.lengths)[:, None])

    def transition_counts(self, weights: Array) -> Array:
        """How often each transition is expected, as a weighted sum over the sentences."""
        before, after = self._messages
        sentence = owners(self.lengths)
        left = np.flatnonzero(sentence[:-1] == sentence[1:])
        into = before[left] + self.emissions[left]
        peak = into.max(axis=1, keepdims=True)
        onward = self.emissions[left + 1] + after[left + 1] + peak - self.log_partition[sentence[left], None]
        into, weight, inner = into - peak, weights[sentence[left]], self.transitions[:EDGE, :EDGE]
        counts = np.zeros(self.transitions.shape)
        if self._is_moderate:
            counts[:EDGE, :EDGE] = np.exp(inner) * ((np.exp(into).T * weight) @ np.exp(onward))
        else:
            counts[:EDGE, :EDGE] = np.tensordot(weight, np.exp(into[:, :, None] + inner + onward[:, None]), 1)
        first = starts_of(self.lengths)
        counts[EDGE, :EDGE] = weights @ self.marginals[first]
        counts[:EDGE, EDGE] = weights @ self.marginals[first + self.lengths - 1]
        return counts

    def probabilities(self, path: Array, starts: Array, ends: Array) -> Array:
        """For each span `start:end`, the probability that its tokens have the tags of `path`."""
        before, after = self._messages
        emitted = self.emissions[np.arange(len(path)), path].astype(np.float64)
        moved = np.append(0.0, self.transitions[path[:-1], path[1:]])
        moved[starts_of(self.lengths)] = 0
        running = (emitted + moved).cumsum()
        last = ends - 1
        inside = emitted[starts] + running[last] - running[starts]
        total = before[starts, path[starts]] + inside + after[last, path[last]]
        return np.exp(np.minimum(total - self.log_partition.repeat(self.lengths)[starts], 0))

    def _on_grid(self, dtype: type) -> Array:
        """The emissions as [steps, tags + 1, lanes]. A gap allows the edge alone, and scores start from 0."""
        steps, lanes = self._grid.tokens.shape
        scores: Array = np.full((steps, len(self.transitions), lanes), -np.inf, dtype)
        scores[self._step, :EDGE, self._lane] = self.emissions
        scores[:, EDGE][self._grid.tokens < 0] = 0
        return scores

    @cached_property
    def _is_moderate(self) -> bool:
        sizes = (np.abs(scores) for scores in (self.emissions, self.transitions))
        return not any(((size > _MODERATE) & (size < np.inf)).any() for size in sizes)

    @cached_property
    def _messages(self) -> tuple[Array, Array]:
        """[tokens, tags] each: the log-sum over all that can come before each tag, and after it."""
        emitted = self._on_grid(np.float64)
        # The backward pass is the forward pass on the mirrored problem, so one loop runs both.
        scores = np.stack([emitted, emitted[::-1]], axis=1)
        advance = self._advance(np.stack([self.transitions.T, self.transitions])[:, :EDGE].astype(np.float64))
        messages = np.empty_like(scores[:, :, :EDGE])
        with np.errstate(divide="ignore"):
            for previous, current, message in zip(
                scores[:-1], scores[1:, :, :EDGE], messages[1:], strict=True
            ):
                message[:] = advance(previous)
                current += message
        return messages[self._step, 0, :, self._lane], messages[::-1][self._step, 1, :, self._lane]

    def _advance(self, transitions: Array) -> Callable[[Array], Array]:
        """One step of a pass: the matrix product of `transitions` and the scores so far, in log space."""
        if not self._is_moderate:
            return lambda scores: np.logaddexp.reduce(transitions[..., None] + scores[:, None], axis=2)
        factors = np.exp(transitions)

        def advance(scores: Array) -> Array:
            peak = np.maximum.reduce(scores, axis=1, keepdims=True)
            return np.log(factors @ np.exp(scores - peak)) + peak

        return advance
