"""The CRF's parameters and its loss, as torch sees them. The sums themselves are `nerkit.crf.lattice`'s."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from nerkit.arrays import Array
from nerkit.crf.lattice import Lattice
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
        scores = emissions.numpy(force=True)
        # Both sums go through one lattice, as twice the sentences.
        both = np.where(np.stack([possible, possible & known]), scores, -np.inf).reshape(2 * len(scores), -1)
        lattice = Lattice(both, transitions.numpy(force=True), np.tile(lengths, 2))
        signs = np.repeat([1.0, -1.0], len(lengths))
        with np.errstate(all="ignore"):  # a diverging run is stopped by its loss
            gradients = np.subtract(*np.split(lattice.marginals, 2)), lattice.transition_counts(signs)
            ctx.gradients = [torch.from_numpy(gradient).to(emissions) for gradient in gradients]
            return emissions.new_tensor(signs @ lattice.log_partition)

    @staticmethod
    def backward(ctx: Any, *outer: Tensor) -> tuple[Tensor | None, ...]:
        return *(outer[0] * gradient for gradient in ctx.gradients), None, None, None


negative_log_likelihood: Callable[..., Tensor] = _NegativeLogLikelihood.apply
