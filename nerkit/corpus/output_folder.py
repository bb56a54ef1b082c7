"""The folder that `preprocess` writes. It replaces only files that it wrote and nobody has changed."""

import hashlib
import secrets
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from nerkit.corpus.file_names import files_in, part_named
from nerkit.errors import NerkitError, Problem

LEDGER = ".preprocess.sha256"  # as `sha256sum` writes it
_FILE_SUFFIXES = (".conll", ".conllu", ".jsonl", ".json", ".txt", ".tsv", ".csv", ".gz", ".spacy")


def check_folder(folder: Path) -> None:
    if folder.is_file() or (not folder.exists() and folder.suffix.lower() in _FILE_SUFFIXES):
        raise NerkitError("-o takes a folder; for one file, use `-o - > FILE`", folder)


def write_folder(
    folder: Path, files: Mapping[str, Iterable[bytes]], inputs: Sequence[str | Path]
) -> list[Problem]:
    """Write all the files or none. The problems name other data there, which `train` would take too."""
    folder.mkdir(parents=True, exist_ok=True)
    ledger = _read_ledger(folder)
    ours = {name for name, digest in ledger.items() if _digest(folder / name) == digest}
    # An earlier run's train.conll gives way to train.jsonl, or `train` would read both.
    stems = {Path(name).stem for name in files}
    replaced = {*files, *(name for name in ours if Path(name).stem in stems)}
    for name in sorted(replaced):
        _check_replaceable(folder / name, name in ours, inputs)

    digests = {name: ledger[name] for name in ours - replaced}
    # Not `tempfile`'s: on Windows, files moved out of its folders stay private to their owner.
    (staging := folder / f".preprocess-{secrets.token_hex(4)}").mkdir()
    try:
        for name, pieces in files.items():
            with (staging / name).open("wb") as file:
                file.writelines(pieces)
            digests[name] = _digest(staging / name)
        entries = (f"{digest}  {name}\n" for name, digest in sorted(digests.items()))
        (staging / LEDGER).write_text("".join(entries), "utf-8")
        for name in [*files, LEDGER]:
            (staging / name).replace(folder / name)
    finally:
        shutil.rmtree(staging)
    for name in replaced - files.keys():
        (folder / name).unlink()

    others = [path for path in files_in(folder) if path.name not in files and part_named(path) != "test"]
    message = "this run did not write it, and training on the folder reads it too"
    return [Problem("other file in the folder", message, str(path)) for path in others]


def _check_replaceable(target: Path, is_ours: bool, inputs: Sequence[str | Path]) -> None:
    if target.exists() and any(str(path) != "-" and target.samefile(path) for path in inputs):
        raise NerkitError("this input would be overwritten; give -o another folder", target)
    if not is_ours and (target.exists() or target.is_symlink()):
        found = "this file is not as `preprocess` left it, and would be overwritten"
        raise NerkitError(f"{found}; move it, or give -o another folder", target)


def _read_ledger(folder: Path) -> dict[str, str]:
    if not (folder / LEDGER).is_file():
        return {}
    entries = (line.partition("  ") for line in (folder / LEDGER).read_text("utf-8", "replace").split("\n"))
    names = {path.name for path in folder.iterdir() if path.is_file()}
    return {name: digest for digest, _, name in entries if name in names}


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
