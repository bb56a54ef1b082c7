"""The models that come with nerkit, and how a model's name leads to its folder."""

from pathlib import Path

NAMES = ("en", "zh")


def model_folder(model: str | Path) -> Path:
    """The strings "en" and "zh" name bundled models. A folder with such a name is `./en`."""
    return Path(__file__).parent / "models" / model if model in NAMES else Path(model)
