"""`info`: what a model finds, where it came from, and on what terms it may be passed on."""

import json
import re
from pathlib import Path
from typing import Any

from nerkit.models.bilstm import folder
from nerkit.models.catalogue import BUNDLED, LICENCE
from nerkit.models.names import folder_named, is_transformer, source_named

# The keys of a model's origin, with their values for a model that does not say.
_UNKNOWN: dict[str, Any] = dict.fromkeys(["sentences", "unlabelled", "start", "teacher", "dev", "licences"])
_UNKNOWN |= {"files": [], "vectors": []}
_DATA_TABLE = re.compile(r"^\| Source \|.*\n.*\n((?:\|.*\n)+)", re.MULTILINE)


def info(model: str | Path) -> dict[str, Any]:
    """What `nerkit info --json` prints. A value that the model does not record is None."""
    source = source_named(model)
    path, origin = _of_transformer(str(model)) if is_transformer(model) else _of_bilstm(folder_named(model))
    origin = _UNKNOWN | origin
    if origin["dev"] is None and origin["sentences"] is None:  # it was saved before models had an origin
        origin["dev"] = max((epoch["dev"] for epoch in source.history if "dev" in epoch), default=None)
    card = path / "README.md"
    return {
        "model": str(model),
        "kind": "transformer" if is_transformer(model) else "bilstm",
        "task": source.crf.tagset.task,
        "labels": list(source.crf.tagset.labels),
        "layers": len(source.crf.transitions),
        "language": origin["start"] if origin["start"] in BUNDLED else None,
        "unit": source.tokenizer.unit,
        **origin,
        "bytes": sum(file.stat().st_size for file in path.iterdir() if file.is_file()),
        "card": str(card) if card.is_file() else None,
    }


def _of_bilstm(path: Path) -> tuple[Path, dict[str, Any]]:
    """A bundled model's card lists its data better than the names of its files would."""
    origin = json.loads((path / folder.MANIFEST).read_bytes()).get("origin", {})
    for bundled in BUNDLED.values():
        if path.resolve() == bundled.folder.resolve():
            rows = "".join(_DATA_TABLE.findall((path / "README.md").read_text("utf-8"))).splitlines()
            sources = [re.sub(r"\[(.*?)\]\(.*?\)|`", r"\1", row.split("|")[1]).strip() for row in rows]
            origin |= {"files": sources, "language": bundled.name, "licences": [LICENCE]}
    return path, origin


def _of_transformer(name: str) -> tuple[Path, dict[str, Any]]:
    """It has just been loaded, so its files are here."""
    from huggingface_hub import hf_hub_download

    path = Path(name := name.removeprefix("hf:"))
    if not path.is_dir():
        path = Path(hf_hub_download(name, "config.json", local_files_only=True)).parent
    return path, json.loads((path / "config.json").read_bytes()).get("nerkit", {}).get("origin", {})
