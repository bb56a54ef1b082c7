"""The epochs of a run: learn, score on dev, keep the best."""

import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import torch

from nerkit.documents import Document
from nerkit.evaluation.comparison import compare, total
from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.network.export import exported, with_weights
from nerkit.models.bilstm.source import BiLSTM
from nerkit.models.source import Source, find_spans
from nerkit.training.data import Data
from nerkit.training.events import Epoch, Listener, Progress
from nerkit.training.examples import Examples
from nerkit.training.learner import Learner
from nerkit.training.store import Checkpoint, Store

_SECONDS_BETWEEN_SAVES = 3  # on small data, a save takes longer than an epoch


def fit(
    model: Model, learner: Learner, examples: Examples, data: Data, store: Store, tell: Listener
) -> Model:
    """Train to the last epoch, and return the model of the best one."""
    settings, run = model.settings, f"{data.checksum()} {model.settings} {learner.network}"
    history: list[dict[str, Any]] = []
    if store.resumes:
        state, history, _ = store.read(run)
        learner.restore(state)
        tell(f"Resuming after epoch {len(history)}.")
    unsaved, next_save, started = None, 0.0, time.perf_counter()
    try:
        for epoch, steps in groupby(examples.steps(len(history)), lambda step: step.epoch):
            torch.manual_seed(settings.seed * 1_000_003 + epoch)  # the same dropout in a resumed run
            loss = 0.0
            for step in steps:
                loss += learner.learn(step) / examples.tokens
                tell(Progress(epoch + step.done, settings.epochs))
            current = with_weights(model, learner.network)
            score = dev_score(BiLSTM(current, learner.emissions), data.dev)
            is_best = all(score >= earlier["dev"] for earlier in history)
            ended = time.perf_counter()
            history.append({"epoch": epoch + 1, "loss": loss, "dev": score, "seconds": ended - started})
            if is_best:
                unsaved = replace(current, history=tuple(history))
            if ended >= next_save:
                if unsaved:
                    store.keep(exported(unsaved, data.train[:5]))
                store.write(Checkpoint(learner.state(), history, run))
                unsaved, next_save = None, ended + _SECONDS_BETWEEN_SAVES
            tell(Epoch(epoch + 1, loss, score, ended - started, is_best, model.tagset.task))
            started = time.perf_counter()
    finally:
        if unsaved:
            store.keep(exported(unsaved, data.train[:5]))
    return replace(store.best(), history=tuple(history))


def dev_score(source: Source, dev: Sequence[Document]) -> float:
    return total(compare(dev, find_spans(source, dev))).f1
