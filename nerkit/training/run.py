"""A run's stages. Each trains a model on some data, and may start from the model of another."""

from dataclasses import dataclass, replace
from math import ceil

import torch

from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.network.modules import Network
from nerkit.models.bilstm.source import BiLSTM
from nerkit.models.devices import reproducible
from nerkit.training.calibration import Calibrator
from nerkit.training.data import Data
from nerkit.training.dev import evaluated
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
            return finished
        model, counts = with_vocabulary(model, data)
        with reproducible(self.device):
            torch.manual_seed(model.settings.seed)
            network = start.network_for(model) if start else Network(model)
            learner = Learner(model, network, self.device, data.tokens / len(data.sentences))
            model = fit(model, learner, Examples(data, model, counts), data, self.store, self.tell)
        self.store.end(model)
        return model

    def finish(
        self, trained: Model, data: Data, start: Start | None, balance: bool
    ) -> tuple[Model, Finished]:
        """Calibrate and score the model on dev, learn from dev too if it was held out, and save it."""
        model = start.averaged_into(trained, data) if start else trained
        bonus, temperature, score = 0.0, 1.0, None
        if data.dev:
            calibrator = Calibrator(BiLSTM(model), data.dev)
            bonus = calibrator.bonus() if balance else 0.0
            temperature = calibrator.temperature(bonus)
            score = evaluated(BiLSTM(model.calibrated(bonus, temperature)), data.dev)
        if data.whole:
            self.tell("Learning from the held-out sentences too.")
            settings = replace(trained.settings, epochs=ceil(_LAST_EPOCHS * trained.settings.epochs))
            last = self.stage(
                "all-data",
                replace(trained, settings=settings),
                replace(data, train=data.whole, dev=[]),
                Start(trained, frozen=start.frozen if start else None),
            )
            last = replace(last, settings=trained.settings, history=trained.history)
            model = start.averaged_into(last, data) if start else last
        model = replace(model, origin=model.origin | {"dev": score and score.score})
        self.store.finish(model := model.calibrated(bonus, temperature))
        return model, Finished(self.store.output, score, bool(data.whole))
