"""Fine-tuning a Hugging Face encoder, to be kept as the model or to teach one."""

import re
import time
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn
from torch.optim import AdamW

from nerkit.config import Settings
from nerkit.crf.tagset import TagSet
from nerkit.errors import NerkitError
from nerkit.models.bilstm.folder import write_atomically
from nerkit.models.devices import fast_precision, reproducible
from nerkit.models.transformer.hub import load_encoder
from nerkit.models.transformer.source import Transformer, logits
from nerkit.models.transformer.windows import Splitter
from nerkit.training.data import Data
from nerkit.training.encoder_examples import Step, epoch_steps, head_tags
from nerkit.training.events import Epoch, Listener, Progress
from nerkit.training.optimisers import restore_moments, saved_moments
from nerkit.training.store import Checkpoint, Store

_HEAD_RATE = 15  # times the learning rate, since the head alone starts from nothing
_WARM_UP = 0.1  # as a share of the run
_LAYER = re.compile(r"\.(\d+)\.")


class Encoder:
    """Loaded first, so that a wrong name fails before any work; then set up for the data, and fitted."""

    def __init__(self, name: str | Path, device: torch.device) -> None:
        self.name, self._device = str(name).removeprefix("hf:"), device
        self.pieces, self.network = load_encoder(self.name)

    def set_up(self, data: Data, tagset: TagSet, seed: int) -> None:
        """Give it a head for these tags. Its embeddings and the lowest third of its layers are frozen."""
        if data.depth > 1 or data.extra_columns or tagset.prefixes == "BIES":
            found = "nested entities" if data.depth > 1 else "extra columns or unsegmented words"
            raise NerkitError(f"a transformer cannot learn {found}; train without it", f"hf:{self.name}")
        config, self._tagset = self.network.config, tagset
        tags = head_tags(tagset)
        if list(config.id2label.values()) != tags:
            config.id2label, config.label2id = dict(enumerate(tags)), {tag: n for n, tag in enumerate(tags)}
            self.network.classifier = head = nn.Linear(self.network.classifier.in_features, len(tags))
            nn.init.normal_(head.weight, std=0.02, generator=torch.Generator().manual_seed(seed))
            nn.init.zeros_(head.bias)
        config.nerkit = {"tokenizer": asdict(data.tokenizer)}
        self._splitter = Splitter(self.pieces, config, data.tokenizer.unit == "character")
        weights = dict(self.network.named_parameters())
        depths = {name: int(match[1]) for name in weights if (match := _LAYER.search(name))}
        frozen = (max(depths.values(), default=0) + 1) // 3
        for name, values in weights.items():
            values.requires_grad_("embeddings" not in name and depths.get(name, frozen) >= frozen)
        self.network.to(self._device)
        # Sums run in a copy, in bfloat16 where that is fast. Small updates would be lost in it.
        self._working = deepcopy(self.network).to(fast_precision(self._device))

    def source(self) -> Transformer:
        self._refresh()
        return Transformer(self.name, self.pieces, self._working.eval())

    def save(self, folder: Path, own: dict[str, Any]) -> None:
        self.network.config.nerkit |= own
        self.network.save_pretrained(folder)
        self.pieces.save_pretrained(folder)

    def keep(self, path: Path) -> None:
        """Write what has been learnt so far, for `restore`."""
        learnt = {name: each.detach().cpu() for name, each in self._learnt().items()}
        write_atomically(path, safetensors.torch.save(learnt))

    def restore(self, path: Path) -> None:
        self.network.load_state_dict(safetensors.torch.load_file(path), strict=False)

    def _learnt(self) -> dict[str, Tensor]:
        return {name: each for name, each in self.network.named_parameters() if each.requires_grad}

    def fit(self, data: Data, settings: Settings, store: Store, tell: Listener) -> None:
        """The rate falls to nothing, so the last epoch is the one to keep, and dev need not be scored."""
        head = list(self.network.classifier.parameters())
        body = [each for name, each in self._learnt().items() if not name.startswith("classifier")]
        optimiser = AdamW([{"params": body}, {"params": head}], betas=(0.9, 0.98), fused=True)
        resumed = self._resumed(optimiser, store, tell)
        next_save = 0.0
        with reproducible(self._device, all_cores=True):
            for epoch in range(int(resumed), settings.epochs):
                steps = list(epoch_steps(data, self._tagset, self._splitter, settings, epoch))
                started, losses = time.perf_counter(), []
                for number, step in enumerate(steps):
                    if (done := epoch + (number + 1) / len(steps)) <= resumed:
                        continue
                    torch.manual_seed(settings.seed * 1_000_003 + epoch * len(steps) + number)
                    rate = min(done / settings.epochs / _WARM_UP, 1.01 - done / settings.epochs)
                    losses.append(self._learn(step, optimiser, rate * settings.learning_rate))
                    if (now := time.perf_counter()) >= next_save or done == settings.epochs:
                        store.write(Checkpoint(self._state(optimiser, done), []))
                        next_save = now + 50 * (time.perf_counter() - now)  # it may have a gigabyte
                    tell(Progress(done, settings.epochs))
                tell(Epoch(epoch + 1, fmean(losses), None, time.perf_counter() - started, False))

    def _state(self, optimiser: AdamW, done: float) -> dict[str, Tensor]:
        state = self._learnt() | saved_moments([optimiser]) | {"done": torch.tensor(done, dtype=torch.double)}
        return {name: tensor.detach().cpu() for name, tensor in state.items()}

    def _resumed(self, optimiser: AdamW, store: Store, tell: Listener) -> float:
        """The epochs that are done."""
        if not (checkpoint := store.checkpoint()):
            return 0
        self.network.load_state_dict(checkpoint.state, strict=False)
        restore_moments([optimiser], checkpoint.state)
        tell(f"Resuming after {(done := checkpoint.state['done'].item()):.1f} epochs.")
        return done

    def _learn(self, step: Step, optimiser: AdamW, rate: float) -> float:
        self._refresh()
        chances = logits(self._working.train(), step.windows).log_softmax(dim=2)
        right = chances.masked_fill(~step.allowed, -torch.inf).logsumexp(dim=2)
        loss = -(right * step.weights).sum() / step.weights.sum()
        loss.backward()
        for exact, working in self._pairs():
            exact.grad = torch.zeros_like(exact) if exact.grad is None else exact.grad
            if working.grad is not None:
                exact.grad.copy_(working.grad)
        self._working.zero_grad()
        if not nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True).isfinite():
            raise NerkitError("the loss is no longer finite; train again with a lower learning_rate")
        for group, boost in zip(optimiser.param_groups, (1, _HEAD_RATE), strict=True):
            group["lr"] = rate * boost
        optimiser.step()
        return loss.item()

    @torch.no_grad()
    def _refresh(self) -> None:
        for exact, working in self._pairs():
            working.copy_(exact)

    def _pairs(self) -> list[tuple[Tensor, Tensor]]:
        pairs = zip(self.network.parameters(), self._working.parameters(), strict=True)
        return [(exact, working) for exact, working in pairs if exact.requires_grad]
