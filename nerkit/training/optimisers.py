"""Which optimiser moves which weights."""

from typing import Any

import torch
from torch import Tensor
from torch.optim import SGD, AdamW, Muon, Optimizer
from torch.overrides import TorchFunctionMode

from nerkit.models.bilstm.network.modules import Network

# Multiples of the learning rate. A row of the table gets few updates, and transitions must grow large.
_TABLE_RATE = 2.0
_CRF_RATE = 5.0
_HIDDEN_MATRICES = ("lstm.weight", "words.project.weight", "context.project.weight")


def optimisers_for(network: Network, precision: torch.dtype) -> list[Optimizer]:
    """The learner sets each group's rate at every step, times the group's `boost` if it has one."""
    settings, weights = network.settings, dict(network.named_parameters())
    if settings.sgd:
        return [SGD(weights.values(), 1, momentum=0.9, fused=True)]

    def taken(*prefixes: str) -> list[Tensor]:
        return [weights.pop(name) for name in list(weights) if name.startswith(prefixes)]

    table: dict[str, Any] = {"params": taken("table"), "boost": _TABLE_RATE}
    crf: dict[str, Any] = {"params": taken("crf"), "boost": _CRF_RATE, "weight_decay": 0}
    matrices = taken(*_HIDDEN_MATRICES) if settings.muon else []
    rest: dict[str, Any] = {"params": list(weights.values())}
    muon = Muon if precision == torch.bfloat16 else Float32Muon
    # Its steps are scaled to the size of AdamW's, so that one rate serves both.
    options: dict[str, Any] = {"ns_steps": 4, "adjust_lr_fn": "match_rms_adamw"}
    return [
        AdamW([rest, crf], betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True),
        RowAdam([table], {}),
        *([muon(matrices, weight_decay=settings.weight_decay, **options)] if matrices else []),
    ]


def saved_moments(optimisers: list[Optimizer]) -> dict[str, Tensor]:
    return {
        f"{number}/{weights}/{name}": tensor
        for number, optimiser in enumerate(optimisers)
        for weights, moments in optimiser.state_dict()["state"].items()
        for name, tensor in moments.items()
    }


def restore_moments(optimisers: list[Optimizer], state: dict[str, Tensor]) -> None:
    """`state` holds what `saved_moments` gave, among other things."""
    saved = [optimiser.state_dict() for optimiser in optimisers]
    for key, tensor in state.items():
        if key[0].isdigit():
            number, weights, name = key.split("/")
            saved[int(number)]["state"].setdefault(int(weights), {})[name] = tensor
    for optimiser, moments in zip(optimisers, saved, strict=True):
        optimiser.load_state_dict(moments)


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
        summed = table.grad.coalesce()
        rows, gradient = summed.indices()[0], summed.values()
        moments = state["moments"].index_select(0, rows).mul_(0.98)
        moments[:, 0] += gradient.square().mean(dim=1)
        moments[:, 1] += 1
        state["moments"].index_copy_(0, rows, moments)
        scales = (moments[:, 1:] / (moments[:, :1] + 1e-7)).sqrt()
        table.index_add_(0, rows, gradient * scales, alpha=-group["lr"])


class Float32Muon(Muon):
    """torch's Muon orthogonalises in bfloat16, which is forty times slower on processors that lack it."""

    def step(self) -> None:  # type: ignore[override]
        with _NoBfloat16():
            super().step()  # type: ignore[no-untyped-call]


class _NoBfloat16(TorchFunctionMode):
    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return (Tensor.clone if function is Tensor.bfloat16 else function)(*args, **kwargs or {})
