"""How fast labelled files are read, and whether time and memory grow with the input.

python benchmarks/reading.py CORPORA
"""

import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

from nerkit import ReadOptions
from nerkit.documents import sentences_of
from nerkit.formats.reading import read_corpus

FILES = [
    "conll2003/train.txt",
    "msra-zh/train.txt.gz",
    "uner-en/train-prerelease.iob2.gz",
    "gum/train.conllu.gz",
    "gmb/ner_dataset.csv.gz",
    "redocred/dev.jsonl.gz",
]


def row(name: str, path: Path) -> str:
    options = ReadOptions("cp1252" if name.startswith("gmb") else "utf-8")
    started = time.perf_counter()
    tokens = sum(len(sentence.tokens) for sentence in sentences_of(read_corpus(path, options).documents))
    rate = tokens / (time.perf_counter() - started)
    tracemalloc.start()
    read_corpus(path, options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"| {name} | {tokens:,} | {round(rate, -4):,.0f} | {peak / tokens:.0f} |"


if __name__ == "__main__":
    corpora = Path(sys.argv[1])
    print("| File | Tokens | Tokens/s | Peak bytes a token |\n|---|--:|--:|--:|")
    for name in FILES:
        print(row(name, corpora / name), flush=True)
    with tempfile.TemporaryDirectory() as folder:
        (tenfold := Path(folder, "tenfold.txt")).write_bytes((corpora / FILES[0]).read_bytes() * 10)
        print(row(f"{FILES[0]}, ten times over", tenfold))
