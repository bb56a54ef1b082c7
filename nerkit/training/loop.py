"""The epochs of a stage: learn, score on dev, keep the best."""

import time
from dataclasses import replace
from itertools import groupby
from math import ceil

import torch

from nerkit.documents import Document, sentences_of
from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.network.export import exported, with_weights
from nerkit.models.bilstm.source import BiLSTM
from nerkit.training.data import Data
from nerkit.training.dev import evaluated
from nerkit.training.events import Epoch, Listener, Progress
from nerkit.training.examples import Examples
from nerkit.training.learner import Learner
from nerkit.training.store import Checkpoint, Store

# With fewer dev entities, late epochs differ by less than chance, so the last is kept.
ENOUGH_TO_CHOOSE = 1000
_ALWAYS_SCORED = 4000  # dev tokens
_SECONDS_BETWEEN_SAVES = 3  # on small data, a save takes longer than an epoch


def fit(
    model: Model, learner: Learner, examples: Examples, data: Data, store: Store, tell: Listener
) -> Model:
    """Train to the last epoch, and return the model of the one that is kept."""
    settings, history = model.settings, []
    if checkpoint := store.checkpoint():
        learner.restore(checkpoint.state)
        history = checkpoint.history
        tell(f"Resuming after epoch {len(history)}.")
    watched = _sample(data)
    unsaved, next_save, started = None, 0.0, time.perf_counter()
    try:
        for epoch, steps in groupby(examples.steps(len(history)), lambda step: step.epoch):
            torch.manual_seed(settings.seed * 1_000_003 + epoch)  # the same dropout in a resumed run
            loss = 0.0
            for step in steps:
                loss += learner.learn(step) / examples.tokens
                tell(Progress(epoch + step.done, settings.epochs))
            current = with_weights(model, learner.network)
            dev = evaluated(BiLSTM(current, learner.emissions), watched) if watched else None
            score, chooses = (dev.score, dev.total.gold >= ENOUGH_TO_CHOOSE) if dev else (0, False)
            is_kept = not chooses or all(score >= earlier["dev"] for earlier in history)
            ended = time.perf_counter()
            history.append(
                {"epoch": epoch + 1, "loss": loss, "dev": score, "seconds": ended - started, "kept": is_kept}
            )
            if is_kept:
                unsaved = replace(current, history=tuple(history))
            if ended >= next_save:
                if unsaved:
                    store.keep(exported(unsaved, data.train[:5]))
                store.write(Checkpoint(learner.state(), history))
                unsaved, next_save = None, time.perf_counter() + _SECONDS_BETWEEN_SAVES
            tell(Epoch(epoch + 1, loss, dev, ended - started, is_kept and chooses))
            started = time.perf_counter()
    finally:
        if unsaved:
            store.keep(exported(unsaved, data.train[:5]))
    return replace(store.best(), history=tuple(history))


def _sample(data: Data) -> list[Document]:
    """As much of dev as can be scored after every epoch, without taking much of the time."""
    tokens = sum(len(sentence.tokens) for sentence in sentences_of(data.dev))
    return data.dev[:: ceil(tokens / max(data.epoch_tokens * 0.6, _ALWAYS_SCORED))] if tokens else []
