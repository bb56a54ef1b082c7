"""`train`: from labelled files to a model folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from nerkit.config import NETWORK_SETTINGS, Settings, choices
from nerkit.errors import NerkitError
from nerkit.formats.reading import ReadOptions
from nerkit.network.modules import Network
from nerkit.training.calibration import calibrated
from nerkit.training.continuation import bundled_for, continued, inherit, load_start
from nerkit.training.data import read_data
from nerkit.training.events import Listener
from nerkit.training.examples import Examples
from nerkit.training.learner import Learner, choose_device, reproducible
from nerkit.training.loop import fit
from nerkit.training.setup import new_model, suited, with_vocabulary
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
    shaping = [
        *sorted(NETWORK_SETTINGS & chosen.keys()),
        *["vectors"] * bool(vectors),
        *["lexicon"] * bool(lexicon),
    ]
    if shaping and start not in (None, "scratch"):
        raise NerkitError(
            f"{shaping[0]} shapes the network, which --from takes as it is; leave one of them out"
        )
    data = read_data(_listed(files), dev, options, recipe.seed, tell)
    if start is None and not shaping and not data.extra_columns:
        start = bundled_for(data)
    base = None if start is None or start == "scratch" else load_start(start, data)
    tell(f"Starting from {'the model ' + str(start) if base else 'scratch'}.")
    data = data.in_unit((base or data).tokenizer.unit)
    if base:
        model = continued(base, data, recipe, keep_labels)
    else:
        model = new_model(data, recipe, _listed(vectors), _listed(lexicon), options.encoding, tell)
    model = suited(model, data, processor.type != "cpu", chosen)
    model, counts = with_vocabulary(model, data)
    with reproducible():
        torch.manual_seed(recipe.seed)
        network = Network(model)
        if base:
            inherit(network, model, base)
        learner = Learner(model, network, processor, data.tokens / len(data.sentences))
        best = fit(model, learner, Examples(data.train, model, counts), data, store, tell)
    store.finish(calibrated(best, data.dev))
    kept = max(reversed(best.history), key=lambda epoch: epoch["dev"])
    tell(f"Saved the model of epoch {kept['epoch']:.0f} in {output}.")
    return kept["dev"]


def _listed(paths: Paths) -> list[str | Path]:
    return [paths] if isinstance(paths, str | Path) else list(paths)
