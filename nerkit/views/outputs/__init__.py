"""What `tag` can write. Each format is a subclass of `Output`, and is imported only when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nerkit.views.outputs.output import Output

FORMATS = {
    "conll": "tagged.Conll",
    "jsonl": "tagged.Jsonl",
    "pretty": "tagged.Pretty",
    "html": "tagged.Html",
    "csv": "sheets.Csv",
    "counts": "sheets.Counts",
    "redacted": "redacted.Redacted",
    "label-studio": "label_studio.LabelStudio",
}


def output_for(format: str) -> "type[Output]":
    module, _, name = FORMATS[format].partition(".")
    return getattr(import_module(f"{__name__}.{module}"), name)
