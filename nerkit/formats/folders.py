"""Files and folders as one list of files, in an order that does not depend on the machine."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from nerkit.errors import NerkitError
from nerkit.formats.detection import FORMAT_OF_SUFFIX
from nerkit.formats.lines import suffix_of

_HIDDEN = (".", "~$")  # the second marks a file that Office has open
_TEXT_SUFFIXES = {"", ".txt", ".text", ".md", ".markdown", ".rst", ".log", ".eml", ".srt", ".vtt"}


class Walk(NamedTuple):
    files: list[str | Path]
    skipped: list[Path]  # what the folders hold besides


def walk(paths: Iterable[str | Path]) -> Walk:
    """Each file that is named, and the documents at any depth in each folder, sorted by their paths.

    Hidden entries, links to folders and files whose suffix is not that of a text format are skipped.
    """
    found = Walk([], [])
    for path in paths:
        if str(path) == "-" or not Path(path).is_dir():
            found.files.append(path)
            continue
        before = len(found.files)
        for entry, is_wanted in _entries(Path(path)):
            (found.files if is_wanted else found.skipped).append(entry)
        if len(found.files) == before:
            advice = "it reads those that end in .txt, .csv, .jsonl, .html and the like; name any others"
            raise NerkitError(f"there are no documents in this folder: {advice}", path)
    return found


def files_below(folder: Path) -> list[Path]:
    """All the files at any depth that are not hidden, in the same order."""
    return [path for path, _ in _entries(folder) if not path.name.startswith(_HIDDEN) and path.is_file()]


def _entries(folder: Path) -> Iterator[tuple[Path, bool]]:
    if not os.access(folder, os.R_OK | os.X_OK):
        yield folder, True  # so that it is reported as any file that cannot be read is
        return
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if path.name.startswith(_HIDDEN):
            yield path, False
        elif path.is_dir() and not path.is_symlink():
            yield from _entries(path)
        else:
            suffix = suffix_of(path)
            is_text = suffix in _TEXT_SUFFIXES or suffix in FORMAT_OF_SUFFIX or suffix[1:].isdecimal()
            yield path, is_text and (path.is_file() or not path.exists())
