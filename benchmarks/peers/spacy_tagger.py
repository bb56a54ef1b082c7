"""spaCy with only its entity recogniser switched on.

python benchmarks/peers/spacy_tagger.py MODEL BATCH_SIZE PROCESSES < text > conll
"""

import sys
from typing import Any

UNUSED = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]


def load(model: str) -> Any:
    # spaCy imports torch whenever it is installed. This model does not use it, so that time must not count.
    sys.modules.setdefault("torch", None)
    import spacy

    return spacy.load(model, exclude=UNUSED)


def main() -> None:
    model, batch_size, processes = sys.argv[1:]
    lines = (line.strip() for line in sys.stdin)
    for document in load(model).pipe(lines, batch_size=int(batch_size), n_process=int(processes)):
        tokens = (token for token in document if not token.is_space)
        print("".join(f"{t.text}\t{t.ent_iob_}{'-' if t.ent_type else ''}{t.ent_type_}\n" for t in tokens))


if __name__ == "__main__":
    main()
