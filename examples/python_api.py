"""Tag, train and score from Python.

python examples/python_api.py OUTPUT_FOLDER
"""

import sys
from pathlib import Path

import nerkit

DATA = Path(__file__).parent.parent / "data" / "sample"


def main(output: Path) -> None:
    bundled = nerkit.load()
    for entity in bundled("Marie Curie was born in Warsaw."):
        print(f"{entity.start}:{entity.end} {entity.label} {entity.text} ({entity.score:.2f})")

    model = output / "model"
    nerkit.train([DATA / "en-train.conll"], model, dev=DATA / "en-dev.conll", epochs=5)
    print(f"Test F1: {nerkit.evaluate(DATA / 'en-test.conll', model=model).f1:.3f}")

    # `stream` takes any iterable, such as an open file, and is much faster than a call for each text.
    texts = ["Dana Reyes lives in Oslo.", "Al works at Acme Labs."]
    for text, entities in zip(texts, nerkit.load(model).stream(texts), strict=True):
        print(text, [(entity.text, entity.label) for entity in entities])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
