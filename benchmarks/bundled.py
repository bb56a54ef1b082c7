"""Score the bundled models from raw text, over PER, ORG and LOC, on corpora that they never saw.

python benchmarks/bundled.py CORPORA [--split dev]
"""

import argparse
import tempfile
from pathlib import Path

import nerkit
from nerkit.documents import Document, sentences_of
from nerkit.formats.reading import read_corpus
from nerkit.formats.writing import jsonl_line

FILES = {
    "test": {
        "en": ["wikigold/all.txt", "uner-en/test.iob2", "conll2003/test.txt"],
        "zh": ["uner-zh/test.iob2.gz", "msra-zh/test.txt.gz"],
    },
    "dev": {"en": ["uner-en/dev.iob2", "conll2003/dev.txt"], "zh": ["uner-zh/dev.iob2.gz"]},
}


def as_raw_text(path: Path, language: str, output: Path) -> None:
    """A record for each sentence, with spaces between English tokens and none between Chinese ones."""
    records = []
    for sentence in sentences_of(read_corpus(path).documents):
        text, sentence.offsets = "", []
        for token in sentence.tokens:
            sentence.offsets.append(len(text))
            text += token + " " * (language == "en")
        records.append(jsonl_line(Document([sentence], text)))
    output.write_text("".join(records), "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--split", choices=FILES, default="test")
    arguments = parser.parse_args()
    print("| Model | Corpus | F1 |\n|---|---|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for language, names in FILES[arguments.split].items():
            for name in names:
                as_raw_text(arguments.corpora / name, language, raw := Path(folder, "raw.jsonl"))
                score = nerkit.evaluate(raw, language, labels=["PER", "ORG", "LOC"]).f1
                print(f"| {language} | {name} | {100 * score:.1f} |", flush=True)
