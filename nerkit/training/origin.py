"""What a model says of how it was made, for `nerkit info`. Files go by their names, without their paths."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nerkit.documents import Document, sentences_of
from nerkit.models.bilstm.model import Model
from nerkit.models.catalogue import BUNDLED, LICENCE
from nerkit.training.data import Data


def origin_of(
    data: Data,
    start: str | Path | None,
    base: Model | None = None,
    vectors: Sequence[str | Path] = (),
    raw: Sequence[Document] = (),
    teacher: str | Path | None = None,
) -> dict[str, Any]:
    """`base` is the nerkit model at `start`, if there is one. The run adds the dev score at its end."""
    inherited = base.origin if base else {}
    is_bundled = any(start == each.folder for each in BUNDLED.values())
    return {
        "files": list(map(_short, data.files)),
        "sentences": sum(1 for _ in sentences_of(data.whole or data.train)),
        "unlabelled": sum(len(document.sentences) for document in raw),
        "start": start and _short(start),
        "teacher": teacher and _short(teacher),
        "vectors": list(map(_short, vectors)) or inherited.get("vectors", []),
        "dev": None,
        "licences": [LICENCE] if is_bundled else inherited.get("licences", []),
    }


def _short(name: str | Path) -> str:
    path = Path(str(name).removeprefix("hf:"))
    return path.resolve().name if path.exists() else str(name)
