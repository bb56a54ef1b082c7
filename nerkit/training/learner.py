"""A network with its optimisers: one step of learning, and all the state that resuming needs."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from nerkit.arrays import Array
from nerkit.errors import NerkitError
from nerkit.features.batch import Batch
from nerkit.model import Model
from nerkit.network.feed import Feeder
from nerkit.network.modules import Network
from nerkit.training.examples import Step

_WARM_UP = 0.05  # as a share of the run
# Multiples of the learning rate. A row of the table gets few updates, and transitions must grow large.
_TABLE_RATE = 2.0
_CRF_RATE = 5.0


class Learner:
    def __init__(self, model: Model, network: Network, device: torch.device, sentence_length: float) -> None:
        self.network = network.to(device)
        self._model, self._device = model, device
        settings = model.settings
        self._sentences_per_batch = max(settings.batch_tokens / sentence_length, 1)
        self._bfloat16 = device.type == "cpu" and _has_bfloat16()
        table, crf = network.table.weight, list(network.crf.parameters())
        rest = [
            weights for name, weights in network.named_parameters() if not name.startswith(("table", "crf"))
        ]
        self._dense: list[Tensor] = [*rest, *crf]
        if settings.sgd:
            self._dense.append(table)
            self._optimisers: list[torch.optim.Optimizer] = [torch.optim.SGD(self._dense, 1, momentum=0.9)]
        else:
            groups: list[dict[str, Any]] = [
                {"params": rest},
                {"params": crf, "boost": _CRF_RATE, "weight_decay": 0},
            ]
            self._optimisers = [
                torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True),
                RowAdam([{"params": [table], "boost": _TABLE_RATE}], {}),
            ]

    def learn(self, step: Step) -> float:
        """Take one step, and return the summed loss."""
        self.network.train()
        feed = step.feed.to(self._device)
        with torch.autocast("cpu", enabled=self._bfloat16):
            states = self.network.states(feed)
            emissions, side_loss = self.network.emissions(states, feed), self.network.side_loss(states, feed)
        loss = self.network.crf(emissions, step.lengths, step.tags, step.known)
        ((loss + side_loss) / self._sentences_per_batch).backward()
        norm = torch.nn.utils.clip_grad_norm_(self._dense, 5.0, foreach=True)
        if not math.isfinite(loss.item() + norm.item()):
            raise NerkitError("the loss is no longer finite; train again with a lower learning_rate")
        rate = self._rate(step.epoch, step.done)
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = rate * group.get("boost", 1)
            optimiser.step()
            optimiser.zero_grad()
        return loss.item()

    def _rate(self, epoch: int, done: float) -> float:
        settings = self._model.settings
        if settings.sgd:
            return settings.learning_rate / (1 + 0.05 * epoch)
        progress = (epoch + done) / settings.epochs
        return settings.learning_rate * min(progress / _WARM_UP, 1.01 - progress)

    def emissions(self, batch: Batch) -> Array:
        self.network.eval()
        with torch.no_grad():
            return self.network(Feeder(self._model.featurizer, batch)[:].to(self._device)).numpy(force=True)

    def state(self) -> dict[str, Tensor]:
        state = {f"network/{name}": tensor for name, tensor in self.network.state_dict().items()}
        for number, optimiser in enumerate(self._optimisers):
            for weights, moments in optimiser.state_dict()["state"].items():
                state |= {f"{number}/{weights}/{name}": tensor for name, tensor in moments.items()}
        return {name: tensor.cpu().clone() for name, tensor in state.items()}

    def restore(self, state: dict[str, Tensor]) -> None:
        self.network.load_state_dict({name: state[f"network/{name}"] for name in self.network.state_dict()})
        saved = [optimiser.state_dict() for optimiser in self._optimisers]
        for key, tensor in state.items():
            if not key.startswith("network/"):
                number, weights, name = key.split("/")
                saved[int(number)]["state"].setdefault(int(weights), {})[name] = tensor
        for optimiser, moments in zip(self._optimisers, saved, strict=True):
            optimiser.load_state_dict(moments)


class RowAdam(torch.optim.Optimizer):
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


def choose_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError):
        raise NerkitError(f"torch cannot use the device {name!r} here; try --device cpu") from None


@contextmanager
def reproducible(device: torch.device) -> Iterator[None]:
    """One torch thread, so that results do not depend on the cores; and on a GPU, sums in a fixed order."""
    threads, was_deterministic = torch.get_num_threads(), torch.are_deterministic_algorithms_enabled()
    torch.set_num_threads(1)
    if device.type == "cuda":
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(True)
    try:
        with torch.random.fork_rng([]):
            yield
    finally:
        torch.set_num_threads(threads)
        if device.type == "cuda":
            torch.use_deterministic_algorithms(was_deterministic)


def _has_bfloat16() -> bool:
    return torch.cpu._is_avx512_bf16_supported()
