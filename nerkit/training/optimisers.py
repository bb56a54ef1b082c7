"""Which optimiser moves which weights, and the two that torch lacks in the form needed."""

from typing import Any

import torch
from torch import Tensor
from torch.optim import SGD, AdamW, Optimizer

from nerkit.models.bilstm.network.modules import Network

# Multiples of the learning rate. A row of the table gets few updates, and transitions must grow large.
_TABLE_RATE = 2.0
_CRF_RATE = 5.0
_HIDDEN_MATRICES = ("lstm.weight", "words.project.weight", "context.project.weight")


def optimisers_for(network: Network, precision: torch.dtype) -> list[Optimizer]:
    """The learner sets each group's rate at every step, times the group's `boost` if it has one."""
    settings, weights = network.settings, dict(network.named_parameters())
    if settings.sgd:
        return [SGD(weights.values(), 1, momentum=0.9)]

    def taken(*prefixes: str) -> list[Tensor]:
        return [weights.pop(name) for name in list(weights) if name.startswith(prefixes)]

    table: dict[str, Any] = {"params": taken("table"), "boost": _TABLE_RATE}
    crf: dict[str, Any] = {"params": taken("crf"), "boost": _CRF_RATE, "weight_decay": 0}
    matrices = taken(*_HIDDEN_MATRICES) if settings.muon else []
    rest: dict[str, Any] = {"params": list(weights.values())}
    return [
        AdamW([rest, crf], betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True),
        RowAdam([table], {}),
        *([Muon(matrices, settings.weight_decay, precision)] if matrices else []),
    ]


class RowAdam(Optimizer):
    """Adam without momentum, for a large table: it touches only a batch's rows, with one moment for each."""

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        (table,) = group["params"]
        if table.grad is None:
            return
        state = self.state[table]
        if not state:
            state["moments"] = table.new_zeros(len(table), 2)  # the mean square, and its bias
        rows, places = table.grad._indices()[0].unique(return_inverse=True)
        gradient = table.new_zeros(len(rows), table.shape[1]).index_add_(0, places, table.grad._values())
        moments = state["moments"].index_select(0, rows).mul_(0.98)
        moments[:, 0] += gradient.square().mean(dim=1)
        moments[:, 1] += 1
        state["moments"].index_copy_(0, rows, moments)
        scales = (moments[:, 1:] / (moments[:, :1] + 1e-7)).sqrt()
        table.index_add_(0, rows, gradient * scales, alpha=-group["lr"])


class Muon(Optimizer):
    """Momentum with its singular values evened out (Jordan et al. 2024), so that rare patterns count too.

    torch's own always works in bfloat16, which is very slow on processors that lack it.
    """

    def __init__(self, matrices: list[Tensor], weight_decay: float, precision: torch.dtype) -> None:
        super().__init__(matrices, {"weight_decay": weight_decay})
        self._precision = precision

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for matrix in group["params"]:
            if matrix.grad is None:
                continue
            state = self.state[matrix]
            if not state:
                state["momentum"] = torch.zeros_like(matrix)
            ahead = matrix.grad.lerp(state["momentum"].lerp_(matrix.grad, 0.05), 0.95)
            size = 0.2 * max(matrix.shape) ** 0.5  # that of AdamW's steps, so that one rate serves both
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            matrix.add_(evened(ahead.to(self._precision)), alpha=-group["lr"] * size)


def evened(matrix: Tensor) -> Tensor:
    """The same singular vectors with singular values near 1, by four Newton-Schulz steps."""
    if len(matrix) > matrix.shape[1]:
        return evened(matrix.T).T
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix
