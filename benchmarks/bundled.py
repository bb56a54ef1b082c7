"""Score the bundled models from raw text, over PER, ORG and LOC, on corpora that they never saw.

python benchmarks/bundled.py CORPORA [--split dev] [--against hf:dslim/bert-base-NER]
"""

import argparse
import tempfile
from pathlib import Path

import nerkit
from nerkit import ReadOptions
from nerkit.documents import Document, sentences_of
from nerkit.formats.json.writer import jsonl_line
from nerkit.formats.reading import read_corpus

LABELS = ["PER", "ORG", "LOC"]
GMB = "gmb/ner_dataset.csv.gz"  # news; its first thousand sentences are used
GMB_LABELS = {"per": "PER", "org": "ORG", "geo": "LOC"}
FILES = {
    "test": {
        "en": ["wikigold/all.txt", "uner-en/test.iob2", GMB, "conll2003/test.txt"],
        "zh": ["uner-zh/test.iob2.gz", "msra-zh/test.txt.gz"],
    },
    "dev": {"en": ["uner-en/dev.iob2", "conll2003/dev.txt"], "zh": ["uner-zh/dev.iob2.gz"]},
}


def as_raw_text(corpora: Path, name: str, language: str) -> str:
    """A record for each sentence, with spaces between English tokens and none between Chinese ones."""
    corpus = read_corpus(corpora / name, ReadOptions("cp1252" if name == GMB else "utf-8"))
    records = []
    for sentence in list(sentences_of(corpus.documents))[: 1000 if name == GMB else None]:
        sentence.spans = [
            span._replace(label=GMB_LABELS.get(span.label, span.label)) for span in sentence.spans
        ]
        text, sentence.offsets = "", []
        for token in sentence.tokens:
            sentence.offsets.append(len(text))
            text += token + " " * (language == "en")
        records.append(jsonl_line(Document([sentence], text)))
    return "".join(records)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--split", choices=FILES, default="test")
    parser.add_argument("--against", help="another English model")
    arguments = parser.parse_args()
    print(f"| Model | Corpus | F1 | {arguments.against or ''} |\n|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        raw = Path(folder, "raw.jsonl")
        for language, names in FILES[arguments.split].items():
            against = arguments.against if language == "en" else None
            for name in names:
                raw.write_text(as_raw_text(arguments.corpora, name, language), "utf-8")
                ours = nerkit.evaluate(raw, language, against=against, labels=LABELS)
                theirs = f"{100 * ours.rival.f1:.1f}" if ours.rival else "-"
                print(f"| {language} | {name} | {100 * ours.f1:.1f} | {theirs} |", flush=True)
