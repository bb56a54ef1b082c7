"""The epochs of a run: learn, score on dev, keep the best."""

import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from nerkit.documents import Document, Span, sentences_of
from nerkit.errors import NerkitError
from nerkit.evaluation.scores import f1
from nerkit.features.batch import Batch
from nerkit.model import Model
from nerkit.network.export import with_graphs, with_weights
from nerkit.runtime.chunks import chunks
from nerkit.runtime.decoder import Decoder
from nerkit.runtime.engine import Engine
from nerkit.training.data import Data
from nerkit.training.events import Epoch, Listener, Progress
from nerkit.training.examples import Examples
from nerkit.training.learner import Learner
from nerkit.training.store import Checkpoint, Store


def fit(
    model: Model, learner: Learner, examples: Examples, data: Data, store: Store, tell: Listener
) -> Model:
    """Train to the last epoch, and return the model of the best one."""
    settings, run = model.settings, f"{data.checksum()} {model.settings} {learner.network}"
    history = []
    if store.resumes:
        state, history, _ = store.read(run)
        learner.restore(state)
        tell(f"Resuming after epoch {len(history)}.")
    for epoch in range(len(history), settings.epochs):
        started, loss = time.perf_counter(), 0.0
        # An epoch's randomness comes from its number alone, so a resumed run repeats an unbroken one.
        torch.manual_seed(seed := settings.seed * 1_000_003 + epoch)
        for step in examples.epoch(seed):
            loss += learner.learn(step, epoch) / examples.tokens
            tell(Progress(epoch + step.done, settings.epochs))
        current = with_weights(model, learner.network)
        score = dev_score(Decoder(current, learner.emissions), data.dev)
        is_best = all(score >= earlier["dev"] for earlier in history)
        seconds = time.perf_counter() - started
        history.append({"epoch": epoch + 1, "loss": loss, "dev": score, "seconds": seconds})
        if is_best:
            store.keep(_exported(replace(current, history=tuple(history)), learner, data))
        store.write(Checkpoint(learner.state(), history, run))
        tell(Epoch(epoch + 1, loss, score, seconds, is_best, model.task))
    return replace(store.best(), history=tuple(history))


def predictions(decoder: Decoder, documents: Sequence[Document], scores: bool = False) -> list[list[Span]]:
    return [spans for chunk in chunks(documents) for spans in decoder.find(chunk, scores)]


def dev_score(decoder: Decoder, dev: Sequence[Document]) -> float:
    gold = list(sentences_of(dev))
    predicted = [
        truth.with_spans(spans) for truth, spans in zip(gold, predictions(decoder, dev), strict=True)
    ]
    return f1(gold, predicted, (document.annotates for document in dev for _ in document.sentences))


def _exported(model: Model, learner: Learner, data: Data) -> Model:
    """The model with its graphs, once they are seen to agree with torch."""
    exported = with_graphs(model)
    sample = Batch.of(Document(document.sentences[:5]) for document in data.train[:5])
    expected = learner.emissions(sample)
    error = np.abs(Engine(exported)(sample) - expected).mean() / np.abs(expected).mean()
    if not error < 0.1:  # 8-bit arithmetic gives about 0.01
        found = f"the exported network is {error:.0%} off from the trained one"
        raise NerkitError(f"{found}, as happens when weights blow up; train again with a lower learning_rate")
    return exported
