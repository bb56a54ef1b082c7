"""Write the vector table of a spaCy pipeline as a binary word2vec file.

python benchmarks/spacy_vectors.py en_core_web_lg spacy-en.bin
"""

import sys
from pathlib import Path

import spacy

if __name__ == "__main__":
    pipeline, output = sys.argv[1:]
    vocabulary = spacy.load(pipeline, exclude=["tok2vec", "tagger", "parser", "ner"]).vocab
    table = vocabulary.vectors
    rows = [(vocabulary.strings[key], row) for key, row in table.key2row.items()]
    rows = [(word, row) for word, row in rows if word.split() == [word]]
    with Path(output).open("wb") as file:
        file.write(f"{len(rows)} {table.shape[1]}\n".encode())
        for word, row in rows:
            file.write(word.encode() + b" " + table.data[row].astype("<f4").tobytes() + b"\n")
