"""`nerkit info`"""

import json
from typing import Annotated

import typer

from nerkit.models.catalogue import NAMES

EXAMPLES = """\
nerkit info en

nerkit info my-model --json
"""


def command(
    model: Annotated[str, typer.Argument(metavar="MODEL", help=f"A model's folder, {NAMES} or hf:NAME.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print it as JSON.")] = False,
) -> None:
    """Show a model's labels, what it was trained on, its dev score and its licence."""
    from nerkit.api.info import info
    from nerkit.views.model import model_text

    about = info(model)
    print(json.dumps(about, indent=2) if as_json else model_text(about))
