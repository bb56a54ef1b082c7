"""The models that come with nerkit, and how a model's name leads to its folder."""

from pathlib import Path

from nerkit.folder import is_model

FOLDERS = {name: Path(__file__).parent / "models" / name for name in ("en", "zh")}


def model_folder(model: str | Path) -> Path:
    """The strings "en" and "zh" name bundled models, unless the user has a model of that name here."""
    if isinstance(model, str) and model in FOLDERS and not is_model(Path(model)):
        return FOLDERS[model]
    return Path(model)
