"""Rebuild the bundled model for Japanese and Korean. nerkit/models/jk/README.md describes the result.

python scripts/build_jk.py CORPORA WORK
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

from distil import install, read, trained, without, write
from open_corpora import OPEN, parts, reconciled

from nerkit.documents import Document, sentences_of
from nerkit.models.transformer.hub import load_encoder
from nerkit.text.characters import by_character
from nerkit.text.scripts import scripts
from nerkit.text.tokenizer import Tokenizer

ENCODER = "FacebookAI/xlm-roberta-base"
TOKENIZER = Tokenizer("character", spaces=True)
CORPORA = [name for name, each in OPEN.items() if each.language in ("ja", "ko")]


def vectors(text: str) -> str:
    """The encoder's pieces in these scripts, as a word2vec file. Of the Han ones, those that `text` has."""
    pieces, network = load_encoder(ENCODER)
    table, rows = network.get_input_embeddings().weight.numpy(force=True), defaultdict(list)
    for piece, number in sorted(pieces.get_vocab().items(), key=lambda pair: pair[1]):
        kinds = set(scripts(word := piece.lstrip("▁")))
        if word.strip() and (len(word) == 1 or "k" in kinds or (kinds == {"h"} and word in text)):
            rows[word].append(number)
    lines = (f"{word} {' '.join(map(str, table[own].mean(axis=0).round(3)))}\n" for word, own in rows.items())
    return f"{len(rows)} {table.shape[1]}\n{''.join(lines)}"


def korean_names(documents: list[Document]) -> str:
    """A lexicon of MultiCoNER's names, word by word, each in the class of its usual label."""
    uses = Counter(
        (word, span.label)
        for sentence in sentences_of(documents)
        for span in sentence.spans
        for word in sentence.tokens[span.start : span.end]
    )
    return "".join(f"{word} {count} {label}\n" for (word, label), count in uses.most_common())


if __name__ == "__main__":
    corpora, work = map(Path, sys.argv[1:])
    splits = [parts(corpora, name) for name in CORPORA]
    train, dev, test = (
        [by_character(each) for split in splits for each in reconciled(split[part])]
        for part in ("train", "dev", "test")
    )
    write(dev, work / "jk-dev.conll.gz")
    files = [write(train := without(train, dev + test), work / "jk-people.conll.gz")]
    text = "".join("".join(sentence.tokens) for sentence in sentences_of(train))
    (table := work / "jk.vec").write_text(vectors(text), "utf-8")
    names = korean_names(read(corpora / "languages/multiconer1-ko/train.conll.gz"))
    (lexicon := work / "jk-names.txt").write_text(names, "utf-8")
    install("jk", trained("jk", files, work, vectors=table, lexicon=lexicon), TOKENIZER, work)
