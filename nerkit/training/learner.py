"""A network with its optimisers: one step of learning, and all the state that resuming needs."""

import math

import torch
from torch import Tensor

from nerkit.arrays import Array
from nerkit.errors import NerkitError
from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.network.feed import Feeder
from nerkit.models.bilstm.network.loss import token_loss
from nerkit.models.bilstm.network.modules import Network
from nerkit.models.devices import fast_precision
from nerkit.text.batch import Batch
from nerkit.training.examples import Step
from nerkit.training.optimisers import optimisers_for, restore_moments, saved_moments

_WARM_UP = 0.05  # as a share of the run
_BFLOAT16_BATCH = 700  # tokens; smaller batches run faster in float32


class Learner:
    def __init__(self, model: Model, network: Network, device: torch.device, sentence_length: float) -> None:
        self.network = network.to(device)
        self._model, self._device = model, device
        settings = model.settings
        self._sentences_per_batch = max(settings.batch_tokens / sentence_length, 1)
        precision = fast_precision(device)
        self._autocasts = precision == torch.bfloat16 and settings.batch_tokens >= _BFLOAT16_BATCH
        self._optimisers = optimisers_for(network, precision)
        self._dense = [w for w in network.parameters() if settings.sgd or w is not network.table.weight]

    def learn(self, step: Step) -> float:
        """Take one step, and return the summed loss."""
        self.network.train()
        feed = step.feed.to(self._device)
        with torch.autocast("cpu", enabled=self._autocasts):
            states = self.network.states(feed)
            emissions, side_loss = self.network.emissions(states, feed), self.network.side_loss(states, feed)
        loss = self.network.crf(emissions, step.lengths, step.tags, step.known)
        if weight := self._model.settings.token_loss:
            side_loss = side_loss + weight * token_loss(emissions, step.known)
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
        state |= saved_moments(self._optimisers)
        return {name: tensor.cpu().clone() for name, tensor in state.items()}

    def restore(self, state: dict[str, Tensor]) -> None:
        self.network.load_state_dict({name: state[f"network/{name}"] for name in self.network.state_dict()})
        restore_moments(self._optimisers, state)
