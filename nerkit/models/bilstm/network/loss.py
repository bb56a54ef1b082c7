"""The CRF's parameters and its loss, as torch sees them. The sums themselves are `nerkit.crf.lattice`'s."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from nerkit.arrays import Array, starts_of
from nerkit.crf.lattice import EDGE, Lattice
from nerkit.crf.tagset import TagSet

_SMOOTHING = 0.05


class CRFLoss(nn.Module):
    """One chain for each depth of nesting. With `learn` off it has no transitions, and so is a softmax."""

    forbidden: Tensor

    def __init__(self, tagset: TagSet, layers: int, learn: bool) -> None:
        super().__init__()
        self.tagset = tagset
        tags = len(tagset)
        self.transitions = nn.Parameter(torch.zeros(layers, tags + 1, tags + 1), requires_grad=learn)
        self.register_buffer("forbidden", torch.from_numpy(~tagset.legal_transitions() & learn))
        # [layer, outer tag or ANY, tag]: what the tag one layer out adds to the emissions
        self.nesting = nn.Parameter(torch.zeros(layers - 1, tags + 1, tags))

    def forward(self, emissions: Tensor, lengths: Array, tags: Array, known: Array) -> Tensor:
        """The summed loss. `tags` is [layers, tokens], and `known` masks the paths that agree with them."""
        transitions = self.transitions.masked_fill(self.forbidden, -torch.inf)
        loss = emissions.new_zeros(())
        for depth, scores in enumerate(emissions.split(len(self.tagset), dim=1)):
            possible = np.ones_like(known[depth])
            if depth:
                possible = self.tagset.within(tags[depth - 1])
                scores = scores + self.nesting[depth - 1][torch.from_numpy(tags[depth - 1])]
            loss = loss + negative_log_likelihood(scores, transitions[depth], lengths, possible, known[depth])
        return loss


def token_loss(emissions: Tensor, known: Array) -> Tensor:
    """The summed, smoothed cross-entropy of the outermost tags, each judged without its neighbours.

    The CRF alone lets transitions do the emissions' work, and on little data it grows too sure of itself.
    """
    allowed = torch.from_numpy(known[0]).to(emissions.device)
    chances = emissions[:, : allowed.shape[1]].log_softmax(dim=1)
    right = chances.masked_fill(~allowed, -torch.inf).logsumexp(dim=1)
    return -right.lerp(chances.mean(dim=1), _SMOOTHING).sum()


class _NegativeLogLikelihood(torch.autograd.Function):
    """log Z of the possible paths, less log Z of those among them that agree with what is known."""

    @staticmethod
    def forward(
        ctx: Any, emissions: Tensor, transitions: Tensor, lengths: Array, possible: Array, known: Array
    ) -> Tensor:
        scores, moves, known = emissions.numpy(force=True), transitions.numpy(force=True), possible & known
        # Mostly one path agrees, and its score needs no sum. The other sums go through one lattice.
        is_open = np.maximum.reduceat(np.count_nonzero(known, axis=1), starts_of(lengths)) > 1
        in_open = is_open.repeat(lengths)
        masked = np.where(possible, scores, -np.inf), np.where(known[in_open], scores[in_open], -np.inf)
        lattice = Lattice(np.concatenate(masked), moves, np.append(lengths, lengths[is_open]))
        signs = np.repeat([1.0, -1.0], [len(lengths), is_open.sum()])
        tokens = np.flatnonzero(~in_open)
        tags = known.argmax(axis=1)[tokens]
        taken = _moves_along(tags, lengths[~is_open])
        with np.errstate(all="ignore"):  # a diverging run is stopped by its loss
            marginals, agreeing = np.split(lattice.marginals, [len(scores)])
            counts = lattice.transition_counts(signs)
            marginals[in_open] -= agreeing
            marginals[tokens, tags] -= 1
            np.subtract.at(counts, taken, 1)
            ctx.gradients = [torch.from_numpy(gradient).to(emissions) for gradient in (marginals, counts)]
            gold = scores[tokens, tags].sum(dtype=float) + moves[taken].sum(dtype=float)
            return emissions.new_tensor(signs @ lattice.log_partition - gold)

    @staticmethod
    def backward(ctx: Any, *outer: Tensor) -> tuple[Tensor | None, ...]:
        return *(outer[0] * gradient for gradient in ctx.gradients), None, None, None


def _moves_along(tags: Array, lengths: Array) -> tuple[Array, Array]:
    """The previous and the next tag of each move on the paths of some sentences."""
    chain = np.insert(tags, np.append(0, lengths.cumsum()), EDGE)
    return chain[:-1], chain[1:]


negative_log_likelihood: Callable[..., Tensor] = _NegativeLogLikelihood.apply
