"""From a model's name to the model: a folder, a bundled model or `hf:NAME`."""

import threading
from pathlib import Path

from nerkit.models.bilstm import folder
from nerkit.models.bilstm.source import BiLSTM
from nerkit.models.catalogue import BUNDLED, Bundled
from nerkit.models.source import Source
from nerkit.models.transformer import folder as hf_folder
from nerkit.threads import lock_released

_loading = threading.Lock()
_loaded: dict[Bundled, Source] = {}


def is_transformer(name: str | Path) -> bool:
    """A Hugging Face model's folder needs no `hf:` before it."""
    return (isinstance(name, str) and name.startswith("hf:")) or hf_folder.is_model(Path(name))


def folder_named(name: str | Path) -> Path:
    """A string may name a bundled model, unless the user has a model of that name here."""
    if isinstance(name, str) and name in BUNDLED and not folder.is_model(Path(name)):
        return BUNDLED[name].folder
    return Path(name)


def source_named(name: str | Path) -> Source:
    if is_transformer(name):
        from nerkit.models.transformer.source import Transformer  # the one kind that needs torch

        return Transformer.load(str(name).removeprefix("hf:"))
    return BiLSTM.load(folder_named(name))


def bundled_source(model: Bundled) -> Source:
    """Loaded when first needed, and once in a process."""
    if model not in _loaded:
        with lock_released(), _loading:
            if model not in _loaded:
                _loaded[model] = BiLSTM.load(model.folder)
    return _loaded[model]
