"""A model on disk: a folder of JSON, safetensors and ONNX, with nothing in it that can run code.

`model.json` lists the hash of each part, and a part's file is named by its hash. Saving writes the
parts beside the old ones and then swaps `model.json`, so the folder holds a whole model at every moment.
"""

import json
import mmap
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
import xxhash
from safetensors.numpy import load_file

from nerkit import __version__
from nerkit.arrays import Array
from nerkit.config import Settings
from nerkit.crf.tagset import TagSet
from nerkit.errors import NerkitError
from nerkit.models.bilstm.features.featurizer import Featurizer
from nerkit.models.bilstm.features.keys import Index
from nerkit.models.bilstm.features.lexicon import Lexicon
from nerkit.models.bilstm.features.vectors import SubwordVectors, Vectors, WordVectors
from nerkit.models.bilstm.model import Model
from nerkit.models.catalogue import NAMES
from nerkit.text.tokenizer import Tokenizer

FORMAT = 2
MANIFEST = "model.json"
_PARTS = {"features": "safetensors", "weights": "safetensors", "words": "onnx", "sentences": "onnx"}
_RENAMED = {f"memory.notes.{kind}": f"memory.write.{kind}" for kind in ("weight", "bias")}  # since format 1
_PART_FILE = re.compile(rf"({'|'.join(_PARTS)})-[0-9a-f]{{8,16}}\.(safetensors|onnx)(\.tmp)?")


def is_model(folder: Path) -> bool:
    try:
        return "nerkit_format" in json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError, TypeError, RecursionError):
        return False


def save(model: Model, folder: Path) -> None:
    """Write a model to a new or empty folder, or in place of the one in a model's folder."""
    if is_model(folder):
        _write(model, folder)
        return
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}-") as scratch:
        staged = Path(scratch, "model")
        staged.mkdir()
        _write(model, staged)
        if folder.exists():
            folder.rmdir()
        staged.rename(folder)


def load(folder: Path) -> Model:
    if not (folder / MANIFEST).is_file():
        found = f"this has no {MANIFEST}" if folder.exists() else "there is no such folder"
        raise NerkitError(f"{found}; give a folder made by `nerkit train`, {NAMES} or hf:NAME", folder)
    with damage_reported(folder):
        manifest = json.loads(_inside(folder, MANIFEST).read_bytes())
        if (version := manifest["nerkit_format"]) not in _DIGESTS:
            found = f"this model has format {version!r} and this nerkit reads formats up to {FORMAT}"
            raise NerkitError(f"{found}; upgrade nerkit", folder)
        if version == 1:
            manifest["hashes"] = {part: f"{total:08x}" for part, total in manifest["checksums"].items()}
        paths = {part: _checked(folder, part, manifest["hashes"][part], version) for part in _PARTS}
        settings, tokenizer = _settings(manifest["settings"]), Tokenizer(**manifest["tokenizer"])
        model = Model(
            settings,
            tokenizer,
            _featurizer(load_file(paths.pop("features")), settings, tokenizer),
            TagSet([str(label) for label in manifest["labels"]], manifest["prefixes"]),
            int(manifest["layers"]),
            tuple(manifest["extra_columns"]),
            {_RENAMED.get(name, name): array for name, array in load_file(paths.pop("weights")).items()},
            {name: path.read_bytes() for name, path in paths.items()},
            float(manifest["temperature"]),
            tuple({name: float(value) for name, value in epoch.items()} for epoch in manifest["history"]),
            dict(manifest.get("origin", {})),
        )
        tags = len(model.tagset) + 1
        fits = model.weights["crf.transitions"].shape == (model.layers, tags, tags)
        if not (fits and 0.01 < model.temperature < 100 and tokenizer.unit in ("word", "character")):
            raise ValueError(f"{MANIFEST} does not fit the other files")
        return model


@contextmanager
def damage_reported(folder: Path) -> Iterator[None]:
    """A stranger's files can fail in any way, in any of three libraries. To the user it is all one."""
    try:
        yield
    except (NerkitError, ImportError):
        raise
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
        raise NerkitError(f"this model is damaged ({cause}); copy or train it again", folder) from None


def write_atomically(path: Path, content: bytes) -> None:
    temporary = path.with_name(f"{path.name}.tmp")
    try:
        temporary.unlink(missing_ok=True)
        with temporary.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        temporary.unlink(missing_ok=True)
        raise NerkitError(f"cannot write this file: {str(error.strerror).lower()}", path) from None


def _write(model: Model, folder: Path) -> None:
    parts = {
        "features": safetensors.numpy.save(_feature_arrays(model.featurizer)),
        "weights": safetensors.numpy.save(model.weights),
        **model.graphs,
    }
    hashes = {part: _DIGESTS[FORMAT](content) for part, content in parts.items()}
    paths = {part: folder / _file_name(part, digest) for part, digest in hashes.items()}
    for part, path in paths.items():
        if not (path.is_file() and path.read_bytes() == parts[part]):
            write_atomically(path, parts[part])
    manifest: dict[str, Any] = {
        "nerkit_format": FORMAT,
        "nerkit_version": __version__,
        "labels": model.tagset.labels,
        "prefixes": model.tagset.prefixes,
        "layers": model.layers,
        "extra_columns": model.extra_columns,
        "temperature": model.temperature,
        "tokenizer": asdict(model.tokenizer),
        "settings": asdict(model.settings),
        "hashes": hashes,
        "origin": model.origin,
        "history": model.history,
    }
    write_atomically(folder / MANIFEST, json.dumps(manifest, ensure_ascii=False, indent=1).encode() + b"\n")
    for path in folder.iterdir():
        if _PART_FILE.fullmatch(path.name) and path not in paths.values():
            path.unlink()


def _settings(saved: dict[str, Any]) -> Settings:
    """A model outlives the settings that trained it, so any that this release lacks are passed over."""
    return Settings(**{each.name: saved[each.name] for each in fields(Settings) if each.name in saved})


def _file_name(part: str, digest: str) -> str:
    return f"{part}-{digest[:16]}.{_PARTS[part]}"


def _sum_of_words(content: bytes | mmap.mmap) -> str:
    words = np.frombuffer(content, "<u4", len(content) // 4)
    return f"{(int(words.sum(dtype=np.uint32)) + sum(content[4 * len(words) :]) + len(content)) % 2**32:08x}"


# By format. SHA-256 would add a tenth to the start-up time, and a hash here shows damage, not forgery.
_DIGESTS: dict[int, Callable[[Any], str]] = {1: _sum_of_words, 2: xxhash.xxh3_128_hexdigest}


def _inside(folder: Path, name: str) -> Path:
    path = folder / name
    if path.resolve().parent != folder.resolve() or not path.is_file():
        raise NerkitError(f"this model is damaged ({name} is not a file inside it); copy it again", folder)
    return path


def _checked(folder: Path, part: str, digest: str, version: int) -> Path:
    path = _inside(folder, _file_name(part, digest))
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if _DIGESTS[version](content) != digest:
            raise NerkitError(
                f"this model is damaged ({path.name} is cut short or changed); copy it again", folder
            )
    return path


def _feature_arrays(featurizer: Featurizer) -> dict[str, Array]:
    indexes = {"vocabulary": featurizer.vocabulary}
    arrays = {}
    if featurizer.lexicon:
        indexes["lexicon"] = featurizer.lexicon.index
    for number, vectors in enumerate(featurizer.vectors):
        arrays[f"vectors{number}.table"] = np.ascontiguousarray(vectors.table)
        if isinstance(vectors, WordVectors):
            indexes[f"vectors{number}"] = vectors.index
        else:
            arrays[f"vectors{number}.tokenizer"] = vectors.tokenizer
    for name, index in indexes.items():
        arrays |= {f"{name}.keys": index.keys, f"{name}.rows": index.rows}
    return arrays


def _featurizer(arrays: dict[str, Array], settings: Settings, tokenizer: Tokenizer) -> Featurizer:
    def index(name: str) -> Index:
        return Index(arrays[f"{name}.keys"], arrays[f"{name}.rows"])

    vectors: list[Vectors] = []
    while f"{(name := f'vectors{len(vectors)}')}.table" in arrays:
        table, pieces = arrays[f"{name}.table"], arrays.get(f"{name}.tokenizer")
        vectors.append(WordVectors(index(name), table) if pieces is None else SubwordVectors(pieces, table))
    lexicon = Lexicon(index("lexicon")) if "lexicon.keys" in arrays else None
    return Featurizer(
        tokenizer.unit == "character", settings.shapes, tuple(vectors), lexicon, index("vocabulary")
    )
