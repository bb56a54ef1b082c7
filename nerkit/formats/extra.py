"""The libraries of the `formats` extra, each imported only when its format is met."""

from importlib import import_module
from typing import Any

from nerkit.errors import NerkitError


def optional_module(name: str, what: str, source: object = "") -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError:
        advice = "install nerkit's formats extra, as with pip install '.[formats]'"
        raise NerkitError(f"{what} needs {name.partition('.')[0]}; {advice}", source) from None
