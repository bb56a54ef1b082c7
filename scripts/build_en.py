"""Rebuild the bundled English model. nerkit/models/en/README.md describes the result.

    python scripts/build_en.py CORPORA spacy-en.bin WORK

The teacher's labels are kept in WORK and used again. Making them takes minutes on a GPU, and hours without.
"""

import sys
from itertools import accumulate
from pathlib import Path

from distil import articles, read, relabelled, shuffled, taught, without, write

import nerkit
from nerkit.documents import Document, Sentence
from nerkit.models.catalogue import BUNDLED
from nerkit.models.transformer.source import Transformer
from nerkit.text.tokenizer import Tokenizer
from nerkit.views.progress import TrainingView

TEACHER = "dslim/bert-large-NER"
LABELS = {"PER", "ORG", "LOC", "MISC"}
OWN = {label: label for label in LABELS}
WNUT = {"person": "PER", "corporation": "ORG", "group": "ORG", "location": "LOC"}
WNUT |= {"product": "MISC", "creative-work": "MISC"}
# Few-NERD's places take in nationalities, which are MISC here, so places are left to the teacher.
FEW_NERD = {"person": "PER", "organization": "ORG", "art": "MISC", "event": "MISC"}


def with_whole_handles(document: Document) -> Document:
    """The Broad Twitter Corpus cuts `@dana` in two and labels both halves. The tokeniser keeps it whole."""
    sentences = []
    for sentence in document.sentences:
        tokens = sentence.tokens
        signs = {place for place, token in enumerate(tokens[:-1]) if token == "@"}
        signs &= {span.start for span in sentence.spans}
        moved = list(accumulate((place not in signs for place in range(len(tokens))), initial=0))
        spans = [span._replace(start=moved[span.start], end=moved[span.end]) for span in sentence.spans]
        joined = [
            "@" * (place - 1 in signs) + token for place, token in enumerate(tokens) if place not in signs
        ]
        unknown = [moved[place] for place in sentence.unknown]
        sentences.append(Sentence(joined, [span for span in spans if span.start < span.end], unknown=unknown))
    return Document(sentences)


def label(corpora: Path, work: Path, teacher: Transformer) -> None:
    tests = read(corpora / "wikigold/all.txt", *sorted(corpora.glob("crossner/*")))
    tests += read(corpora / "uner-en/test.iob2", corpora / "uner-en/dev.iob2")
    # The teacher learnt from text in which hyphens do not split words.
    wikipedia = shuffled(articles(corpora / "raw/wikipedia-en.jsonl.gz", Tokenizer(keep_hyphens=True)))
    few_nerd = read(*sorted(corpora.glob("fewnerd-partial/*")))
    text = relabelled(few_nerd, lambda name: FEW_NERD.get(name.split("_")[0]))
    text += relabelled(read(*sorted(corpora.glob("redocred/*")), corpora / "sec-filings/train.txt"), {}.get)
    text += relabelled(read(corpora / "wnut17/train.conll", corpora / "wnut17/dev.conll"), WNUT.get)
    web = read(corpora / "uner-en/train-prerelease.iob2.gz", *sorted(corpora.glob("btc/*")))
    dev = relabelled(read(corpora / "uner-en/dev.iob2"), OWN.get)

    write(taught(teacher, without(wikipedia[10:], tests), LABELS), work / "en-wikipedia.conll.gz")
    write(taught(teacher, without(text, tests), LABELS), work / "en-text.conll.gz")
    web = list(taught(teacher, without(relabelled(web, OWN.get), tests), {"MISC"}))
    write(map(with_whole_handles, web), work / "en-web.conll.gz")
    held_out = [*taught(teacher, dev, {"MISC"}), *taught(teacher, wikipedia[:10], LABELS)]
    write(held_out, work / "en-dev.conll.gz")


def train(work: Path, vectors: str, output: Path) -> None:
    # The web corpora are small and labelled by people, so they count three times.
    files = [work / f"en-{name}.conll.gz" for name in ("wikipedia", "text", "web", "web", "web")]
    with TrainingView() as view:
        nerkit.train(
            files,
            output,
            work / "en-dev.conll.gz",
            vectors=[vectors, "hf:google-bert/bert-base-cased"],
            config=Path(__file__).with_name("en.toml"),
            tell=view.show,
        )


if __name__ == "__main__":
    corpora, vectors, work = Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])
    if not (work / "en-dev.conll.gz").exists():
        label(corpora, work, Transformer.load(TEACHER))
    train(work, vectors, BUNDLED["en"].folder)
