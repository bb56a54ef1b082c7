"""The sets of rules that `--rules` knows by name. Each is a module, with `LABELS` and `find`."""

from collections.abc import Callable, Iterable
from importlib import import_module

BUILT_IN = ("contacts", "numbers")

# From a text and the number of the set's first rule, the start, end and rule of each match.
Finder = Callable[[str, int], Iterable[tuple[int, int, int]]]


def rule_set(name: str) -> tuple[tuple[str, ...], Finder]:
    """A set's labels, one for each rule, and its finder. Only a run that uses it waits for its patterns."""
    module = import_module(f"nerkit.rules.{name}")
    return module.LABELS, module.find
