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
from nerkit.models.names import is_transformer
from nerkit.training.continuation import SCRATCH, continued, starting_folder, starting_model
from nerkit.training.data import checksum, read_data
from nerkit.training.encoder import Encoder
from nerkit.training.events import Finished, Listener
from nerkit.training.origin import origin_of
from nerkit.training.raw import read_raw
from nerkit.training.recipes import transformer_settings, with_recipes
from nerkit.training.retention import movement
from nerkit.training.run import Run
from nerkit.training.setup import new_model, tagset_for
from nerkit.training.store import Store
from nerkit.training.students import student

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
    unlabelled: Paths = (),
    teacher: str | Path | None = None,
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
    `start` is `--from`: a model, "hf:NAME" or "scratch". `settings` are those of `nerkit.config.Settings`,
    such as `epochs=10`. `tell` is called with each event of the run.
    """
    files, vectors, lexicon, unlabelled = map(_listed, (files, vectors, lexicon, unlabelled))
    chosen = choices(preset, config, settings)
    recipe, shaping = Settings(**chosen), sorted(NETWORK_SETTINGS & chosen.keys())
    start = _start(start, shaping + ["vectors"] * bool(vectors) + ["lexicon"] * bool(lexicon))
    keeps_encoder = bool(start and is_transformer(start))
    _check_options(keeps_encoder, keep_labels, unlabelled, teacher)
    run = Run(choose_device(device), Store(Path(output), resume, keeps_encoder), tell)
    encoder = Encoder(name, run.device) if (name := start if keeps_encoder else teacher) else None
    data = read_data(files, dev, options, recipe.seed, tell)
    identity = (
        f"{checksum(data.train + data.dev)} {chosen} {start} {vectors} {lexicon} {keep_labels} {teacher}"
    )
    if encoder and keeps_encoder:
        data = data.read_by(data.tokenizer)
        encoder.set_up(data, tagset_for(data, data.labels), recipe.seed)
        run.store.open(identity)
        return _score(
            run.fine_tune(encoder, data, transformer_settings(data, chosen), origin_of(data, start)), tell
        )

    folder = starting_folder(start, data, tell)
    base, begun = starting_model(folder, data) if folder else None, None
    if keep_labels and not (base and base.tagset.task == data.task == "entities"):
        raise NerkitError("--keep-labels needs a model of entities to start from; name one with --from")
    if base:
        model, data, begun = continued(base, data, chosen, keep_labels)
    else:
        data = data.read_by(data.tokenizer)
        model = new_model(data, recipe, vectors, lexicon, options.encoding, tell)
    if encoder:
        encoder.set_up(data, model.tagset, recipe.seed)
    raw = read_raw(unlabelled, data, files, options, tell) if unlabelled else []
    run.store.open(f"{identity} {checksum(raw)}")
    model = replace(model, origin=origin_of(data, folder, base, vectors, raw, teacher))
    trained = run.stage("labelled", with_recipes(model, data, chosen, begun), data, begun)
    if raw:
        trained, data = student(run, model, trained, data, begun, chosen, raw, encoder)
    # A bonus would move the entities of labels that are kept.
    model, finished = run.finish(trained, data, begun, balance=data.task == "entities" and not keep_labels)
    if base and keep_labels:
        tell(movement(BiLSTM(base), model, data))
    return _score(finished, tell)


def _score(finished: Finished, tell: Listener) -> float:
    tell(finished)
    return finished.dev.score if finished.dev else math.nan


def _check_options(
    keeps_encoder: bool, keep_labels: bool, unlabelled: Paths, teacher: str | Path | None
) -> None:
    if keeps_encoder and (unlabelled or teacher):
        raise NerkitError("raw text is for the fast model; give the encoder as --teacher in place of --from")
    if keeps_encoder and keep_labels:
        raise NerkitError("--keep-labels cannot keep a transformer's labels; start from a nerkit model")
    if teacher and not is_transformer(teacher):
        raise NerkitError(
            "a teacher is a Hugging Face encoder; name it as hf:NAME, or give its folder", teacher
        )
    if teacher and not unlabelled:
        raise NerkitError("a teacher needs raw text to label; give some with --unlabelled")


def _start(start: str | Path | None, shaping: list[str]) -> str | Path | None:
    """Options that shape the network imply starting from scratch."""
    if shaping and start not in (None, SCRATCH):
        raise NerkitError(f"{shaping[0]} shapes the network, which --from takes as it is; leave one out")
    return SCRATCH if shaping else start


def _listed(paths: Paths) -> list[str | Path]:
    return [paths] if isinstance(paths, str | Path) else list(paths)
