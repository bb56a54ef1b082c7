"""`train`: from labelled files to a model folder."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from nerkit.config import NETWORK_SETTINGS, Settings, choices
from nerkit.errors import NerkitError
from nerkit.formats.options import ReadOptions
from nerkit.models.bilstm.source import BiLSTM
from nerkit.models.devices import choose_device
from nerkit.training.continuation import SCRATCH, continued, starting_folder, starting_model
from nerkit.training.data import read_data
from nerkit.training.events import Listener
from nerkit.training.origin import origin_of
from nerkit.training.recipes import recipes_for, with_recipes
from nerkit.training.retention import movement
from nerkit.training.run import Run
from nerkit.training.setup import new_model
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

    The score is NaN if there is too little data to hold any out.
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
    store.open(f"{data.checksum()} {chosen} {start} {outside} {keep_labels}")
    folder = starting_folder(start, data, tell)
    base = starting_model(folder, data) if folder else None
    if keep_labels and not (base and base.tagset.task == data.task == "entities"):
        raise NerkitError("--keep-labels needs a model of entities to start from; name one with --from")
    origin = None
    if base:
        model, data, origin = continued(base, data, chosen, keep_labels)
    else:
        data = data.read_by(data.tokenizer)
        model = new_model(data, recipe, outside["vectors"], outside["lexicon"], options.encoding, tell)
        model = with_recipes(model, recipes_for(model), data, chosen)
    model = replace(model, origin=origin_of(data, folder, base.origin if base else {}, outside["vectors"]))
    run = Run(processor, store, tell)
    trained = run.stage("labelled", model, data, origin)
    # A bonus would move the entities of labels that are kept.
    model, finished = run.finish(trained, data, origin, balance=data.task == "entities" and not keep_labels)
    if base and keep_labels:
        tell(movement(BiLSTM(base), model, data))
    tell(finished)
    return finished.dev.score if finished.dev else math.nan


def _start(start: str | Path | None, shaping: list[str]) -> str | Path | None:
    """Options that shape the network imply starting from scratch."""
    if shaping and start not in (None, SCRATCH):
        raise NerkitError(f"{shaping[0]} shapes the network, which --from takes as it is; leave one out")
    return SCRATCH if shaping else start


def _listed(paths: Paths) -> list[str | Path]:
    return [paths] if isinstance(paths, str | Path) else list(paths)
