"""A run's stages. Each trains a model on some data, and may start from the model of another."""

from dataclasses import dataclass, replace
from functools import partial
from math import ceil
from typing import Any

import torch

from nerkit.config import Settings
from nerkit.models.bilstm import folder
from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.network.modules import Network
from nerkit.models.bilstm.source import BiLSTM
from nerkit.models.devices import reproducible
from nerkit.training.calibration import calibration
from nerkit.training.data import Data
from nerkit.training.encoder import Encoder
from nerkit.training.events import Finished, Listener
from nerkit.training.examples import Examples
from nerkit.training.inheritance import Start
from nerkit.training.learner import Learner
from nerkit.training.loop import fit
from nerkit.training.setup import with_vocabulary
from nerkit.training.store import Store

_LAST_EPOCHS = 1 / 3  # those on all the data, once dev has given its score, for each one before


@dataclass(frozen=True)
class Run:
    device: torch.device
    store: Store
    tell: Listener

    def stage(self, name: str, model: Model, data: Data, start: Start | None) -> Model:
        if finished := self.store.begin(name):
            return folder.load(finished)
        model, counts = with_vocabulary(model, data)
        with reproducible(self.device):
            torch.manual_seed(model.settings.seed)
            network = start.network_for(model) if start else Network(model)
            learner = Learner(model, network, self.device, data.tokens / len(data.sentences))
            model = fit(model, learner, Examples(data, model, counts), data, self.store, self.tell)
        self.store.end(partial(folder.save, model))
        return model

    def finish(
        self, trained: Model, data: Data, start: Start | None, balance: bool
    ) -> tuple[Model, Finished]:
        """Calibrate and score the model on dev, learn from dev too if it was held out, and save it."""
        model = start.averaged_into(trained, data) if start else trained
        bonus, temperature, score = calibration(BiLSTM(model), data.dev, balance)
        if data.whole:
            settings, whole = self._on_all(trained.settings, data)
            further = Start(trained, frozen=start.frozen if start else None)
            last = self.stage("all-data", replace(trained, settings=settings), whole, further)
            last = replace(last, settings=trained.settings, history=trained.history)
            model = start.averaged_into(last, data) if start else last
        model = replace(model, origin=model.origin | {"dev": score and score.score})
        self.store.finish(model := model.calibrated(bonus, temperature))
        return model, Finished(self.store.output, score, bool(data.whole))

    def fine_tune(self, encoder: Encoder, data: Data, settings: Settings, origin: dict[str, Any]) -> Finished:
        """The same stages, for a transformer that is to be the model itself."""
        if finished := self.store.begin("labelled"):
            encoder.restore(finished)
        else:
            encoder.fit(data, settings, self.store, self.tell)
            if data.whole:
                self.store.end(encoder.keep)
        bonus, temperature, score = calibration(encoder.source(), data.dev, data.task == "entities")
        if data.whole:
            self.store.begin("all-data")
            settings, whole = self._on_all(settings, data)
            encoder.fit(whole, settings, self.store, self.tell)
        own = {"bonus": bonus, "temperature": temperature, "origin": origin | {"dev": score and score.score}}
        self.store.finish_transformer(partial(encoder.save, own=own))
        return Finished(self.store.output, score, bool(data.whole))

    def _on_all(self, settings: Settings, data: Data) -> tuple[Settings, Data]:
        self.tell("Learning from the held-out sentences too.")
        epochs = ceil(_LAST_EPOCHS * settings.epochs)
        return replace(settings, epochs=epochs), replace(data, train=data.whole, dev=[])
