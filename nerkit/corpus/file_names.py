"""Which files are for training, dev and test, by their names."""

import re
from collections.abc import Sequence
from pathlib import Path

from nerkit.errors import NerkitError
from nerkit.formats.spans.brat import annotation_files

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
    """Its files, and folders of brat files, whose names say that they are for training, dev or test."""
    paths = (path for path in folder.iterdir() if path.name[0] not in ".~" and path.suffix not in _NOT_DATA)
    named = [path for path in paths if part_named(path) and (path.is_file() or annotation_files(path))]
    return list(map(Path, once_each(sorted(named))))


def corpora_in(folder: Path) -> list[Path]:
    """Its train, dev and test files; or itself, if it holds brat files that are not among those."""
    named = files_in(folder)
    covered = {file for path in named for file in annotation_files(path)}
    has_training_set = any(part_named(path) == "train" and path.suffix != ".ann" for path in named)
    return named if has_training_set or covered.issuperset(annotation_files(folder)) else [folder]


def once_each(paths: Sequence[str | Path]) -> list[str | Path]:
    """Without a brat document's `.txt`, if its `.ann` is there too."""
    texts = {Path(path).with_suffix(".txt") for path in paths if Path(path).suffix == ".ann"}
    return [path for path in paths if Path(path) not in texts]


def training_files(paths: Sequence[str | Path]) -> tuple[list[str | Path], Path | None]:
    """The files to train on, and the dev file if a folder has one. A file named outright is for training."""
    training: list[str | Path] = []
    dev: list[Path] = []
    for path in once_each(paths):
        if str(path) == "-" or not Path(path).is_dir():
            training.append(path)
            continue
        files = corpora_in(Path(path))
        if files == [Path(path)]:
            training.append(path)
            continue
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
