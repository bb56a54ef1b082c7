"""`train`: from labelled files to a model folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from nerkit.config import NETWORK_SETTINGS, Settings, choices
from nerkit.errors import NerkitError
from nerkit.formats.options import ReadOptions
from nerkit.models.bilstm.network.modules import Network
from nerkit.models.bilstm.source import BiLSTM
from nerkit.models.devices import choose_device, reproducible
from nerkit.training.calibration import Calibrator
from nerkit.training.continuation import SCRATCH, continued, inherit, starting_model
from nerkit.training.data import read_data
from nerkit.training.events import Listener
from nerkit.training.examples import Examples
from nerkit.training.learner import Learner
from nerkit.training.loop import dev_score, fit
from nerkit.training.recipes import recipes_for, with_recipes
from nerkit.training.retention import can_freeze, movement, protect, with_old_labels
from nerkit.training.setup import new_model, with_vocabulary
from nerkit.training.store import Store

Paths = str | Path | Sequence[str | Path]
_DEFAULTS = ReadOptions()


def train(
    files: Paths,
    output: str | Path,
    dev: str | Path | None = None,
    *,
    vectors: Paths = (),
    lexicon: Paths = (),
    start: str | Path | None = None,
    keep_labels: bool = False,
    preset: str | None = None,
    config: str | Path | None = None,
    device: str = "auto",
    resume: bool = False,
    options: ReadOptions = _DEFAULTS,
    tell: Listener = lambda event: None,
    **settings: Any,
) -> float:
    """Train a model, save it in the folder `output`, and return its dev score, from 0 to 1.

    `start` is `--from`: a model, or "scratch". `settings` are those of `nerkit.config.Settings`, such as
    `epochs=10`. `tell` is called with each event of the run.
    """
    chosen = choices(preset, config, settings)
    recipe, processor, store = Settings(**chosen), choose_device(device), Store(Path(output), resume)
    outside = {"vectors": _listed(vectors), "lexicon": _listed(lexicon)}
    start = _start(
        start, sorted(NETWORK_SETTINGS & chosen.keys()) + [name for name in outside if outside[name]]
    )
    data = read_data(_listed(files), dev, options, recipe.seed, tell)
    base = starting_model(start, data, tell)
    if keep_labels and not (base and base.tagset.task == data.task == "entities"):
        raise NerkitError("--keep-labels needs a model of entities to start from; name one with --from")
    data = data.in_unit((base or data).tokenizer.unit)
    if base:
        data = with_old_labels(data, base) if keep_labels else data
        model = continued(base, data, recipe, keep_labels)
    else:
        model = new_model(data, recipe, outside["vectors"], outside["lexicon"], options.encoding, tell)
    frozen = bool(base and keep_labels and can_freeze(base, model))
    recipes = recipes_for(model) + ["fine-tuning"] * bool(base) + ["frozen"] * frozen
    model, counts = with_vocabulary(with_recipes(model, recipes, data, chosen), data)

    with reproducible(processor):
        torch.manual_seed(recipe.seed)
        network = Network(model)
        if base:
            inherit(network, model, base)
        if base and frozen:
            protect(network, model, base)
        learner = Learner(model, network, processor, data.tokens / len(data.sentences))
        best = fit(model, learner, Examples(data.train, model, counts), data, store, tell)
    kept = max(reversed(best.history), key=lambda epoch: epoch["dev"])
    calibrator, crf = Calibrator(BiLSTM(best), data.dev), best.crf
    if data.task == "entities" and not keep_labels:  # a bonus would move the old labels' entities
        crf = calibrator.balanced(crf)
    store.finish(best := best.with_crf(calibrator.tempered(crf)))
    score = dev_score(BiLSTM(best), data.dev)
    if base and keep_labels:
        tell(movement(base, best, data))
    tell(f"Saved the model of epoch {kept['epoch']:.0f} in {output}. Its dev score is {100 * score:.2f}.")
    return score


def _start(start: str | Path | None, shaping: list[str]) -> str | Path | None:
    """Options that shape the network imply starting from scratch."""
    if shaping and start not in (None, SCRATCH):
        raise NerkitError(f"{shaping[0]} shapes the network, which --from takes as it is; leave one out")
    return SCRATCH if shaping else start


def _listed(paths: Paths) -> list[str | Path]:
    return [paths] if isinstance(paths, str | Path) else list(paths)
