"""Time what surrounds training and tagging, on a small and a large input, through the Python API.

    python benchmarks/chores.py CORPORA VECTORS MODEL...

VECTORS is as for accuracy.py. Each MODEL is a folder, which is exported and saved again elsewhere.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from tables import BERT, SPACY

import nerkit
from nerkit.config import Settings
from nerkit.formats.vector_files import vector_blocks
from nerkit.models.bilstm import folder
from nerkit.models.bilstm.features.keys import Spellings
from nerkit.models.bilstm.network.export import exported
from nerkit.training.pretrained import load_vectors

LABELLED = {"sec-filings/test.txt": "en", "conll2003/train.txt": "en", "msra-zh/train.txt.gz": "zh"}
TEXT_VECTORS = 50_000


def as_text(binary: Path, path: Path) -> Path:
    """The top of a vector file in GloVe's format."""
    rows = (row for block in vector_blocks(binary, "utf-8") for row in zip(*block, strict=True))
    with path.open("w", encoding="utf-8") as file:
        for word, vector in islice(rows, TEXT_VECTORS):
            print(word, *map("{:.5f}".format, vector.tolist()), file=file)
    return path


def save_again(source: Path, target: Path) -> None:
    model = folder.load(source)
    folder.save(exported(model, model.tokenizer.split(["Marie Curie was born in Warsaw."])), target)


def size(path: Path) -> str:
    files = path.iterdir() if path.is_dir() else [path]
    return f"{sum(file.stat().st_size for file in files) / 1e6:,.0f} MB"


def chores(
    corpora: Path, vectors: Path, models: list[Path], work: Path
) -> Iterator[tuple[str, str, Callable[[], object]]]:
    for name, language in LABELLED.items():
        yield "`preprocess`", name, partial(nerkit.preprocess, [corpora / name], work / Path(name).parent)
        yield f"`eval --model {language}`", name, partial(nerkit.evaluate, corpora / name, language)
    loading = partial(load_vectors, corpus=Spellings(["a"]), settings=Settings(), encoding="utf-8")
    text = as_text(vectors / SPACY, work / "vectors.txt")
    yield "Loading vectors", BERT, partial(loading, BERT)
    yield "Loading vectors", f"{TEXT_VECTORS:,} as text, {size(text)}", partial(loading, text)
    yield "Loading vectors", f"{SPACY}, {size(vectors / SPACY)}", partial(loading, vectors / SPACY)
    for number, model in enumerate(models):
        yield "Exporting and saving a model", size(model), partial(save_again, model, work / f"model{number}")


if __name__ == "__main__":
    corpora, vectors, *models = map(Path, sys.argv[1:])
    print("| Job | Input | Seconds |\n|---|---|--:|")
    with tempfile.TemporaryDirectory() as work:
        for job, given, do in chores(corpora, vectors, models, Path(work)):
            started = time.perf_counter()
            do()
            print(f"| {job} | {given} | {time.perf_counter() - started:.2f} |", flush=True)
