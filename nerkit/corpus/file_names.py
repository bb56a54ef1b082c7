"""Which files are for training, dev and test, by their names."""

import re
from collections.abc import Sequence
from pathlib import Path

from nerkit.errors import NerkitError

_PART_NAMES = {
    "train": re.compile(r"train(ing)?(set|data)?"),
    "dev": re.compile(r"(dev|devel|development|val|valid|validation|testa)(set|data)?"),
    "test": re.compile(r"(test|testb|testing)(set|data)?"),
}
_NOT_DATA = {".py", ".sh", ".md", ".log", ".toml", ".yaml", ".ipynb", ".bak", ".zip", ".xlsx", ".html"}


def part_named(path: str | Path) -> str | None:
    """The part that a file's name speaks of last, as in `eng.testa` or `en_ewt-ud-train.conllu`."""
    for word in reversed(re.findall("[a-z]+", Path(path).name.lower())):
        for part, pattern in _PART_NAMES.items():
            if pattern.fullmatch(word):
                return part
    return None


def files_in(folder: Path) -> list[Path]:
    """The files of a folder whose names say that they are for training, dev or test."""
    paths = (path for path in folder.iterdir() if path.is_file() and path.name[0] not in ".~")
    return sorted(path for path in paths if path.suffix not in _NOT_DATA and part_named(path))


def training_files(paths: Sequence[str | Path]) -> tuple[list[str | Path], Path | None]:
    """The files to train on, and the dev file if a folder has one. A file named outright is for training."""
    training: list[str | Path] = []
    dev: list[Path] = []
    for path in paths:
        if str(path) == "-" or not Path(path).is_dir():
            training.append(path)
            continue
        files = files_in(Path(path))
        found = [file for file in files if part_named(file) == "train"]
        if not found:
            raise NerkitError(
                "no file in this folder has `train` in its name; name the files to train on", path
            )
        training += found
        dev += [file for file in files if part_named(file) == "dev"]
    if len(dev) > 1:
        several = f"there are {len(dev)} dev files, such as {dev[0]} and {dev[1]}"
        raise NerkitError(f"{several}; name the files to train on, and the dev file with --dev")
    return training, dev[0] if dev else None
