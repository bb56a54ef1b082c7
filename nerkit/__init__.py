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
    from nerkit.formats.options import ReadOptions
    from nerkit.loading import load
    from nerkit.preparation import preprocess
    from nerkit.runtime.tagger import Tagger
    from nerkit.scoring import evaluate
    from nerkit.tagging import tag
    from nerkit.training.run import train

__version__ = "0.1.0"
__all__ = ["Entity", "NerkitError", "ReadOptions", "Tagger", "evaluate", "load", "preprocess", "tag", "train"]

# Each name is imported on first use, so that tagging does not wait for torch, nor scoring for the runtime.
_MODULES = {
    "ReadOptions": "formats.options",
    "Tagger": "runtime.tagger",
    "evaluate": "scoring",
    "load": "loading",
    "preprocess": "preparation",
    "tag": "tagging",
    "train": "training.run",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'nerkit' has no attribute {name!r}")
    return getattr(import_module(f"nerkit.{_MODULES[name]}"), name)
