"""A Hugging Face model on disk. One that nerkit trained has the key `nerkit` in its config.json."""

import json
from pathlib import Path
from typing import Any

CONFIG = "config.json"


def is_model(folder: Path) -> bool:
    return "model_type" in _config(folder)


def is_own(folder: Path) -> bool:
    return "nerkit" in _config(folder)


def _config(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / CONFIG).read_bytes()))
    except (OSError, ValueError, TypeError, RecursionError):
        return {}
