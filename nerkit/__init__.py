"""Named-entity recognition that trains in minutes and tags fast on a CPU.

>>> import nerkit
>>> [(entity.text, entity.label) for entity in nerkit.load()("Marie Curie was born in Warsaw.")]
[('Marie Curie', 'PER'), ('Warsaw', 'LOC')]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nerkit.documents import Entity
from nerkit.errors import NerkitError

if TYPE_CHECKING:
    from nerkit.api.evaluate import evaluate
    from nerkit.api.info import info
    from nerkit.api.load import load
    from nerkit.api.preprocess import preprocess
    from nerkit.api.tag import tag
    from nerkit.api.train import train
    from nerkit.formats.options import ReadOptions
    from nerkit.runtime.tagger import Tagger

__version__ = "0.1.0"
__all__ = [
    "Entity",
    "NerkitError",
    "ReadOptions",
    "Tagger",
    "evaluate",
    "info",
    "load",
    "preprocess",
    "tag",
    "train",
]

# Each name is imported on first use, so that tagging does not wait for torch, nor scoring for the runtime.
_MODULES = {
    "ReadOptions": "formats.options",
    "Tagger": "runtime.tagger",
    "evaluate": "api.evaluate",
    "info": "api.info",
    "load": "api.load",
    "preprocess": "api.preprocess",
    "tag": "api.tag",
    "train": "api.train",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'nerkit' has no attribute {name!r}")
    return getattr(import_module(f"nerkit.{_MODULES[name]}"), name)
