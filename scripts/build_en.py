"""Rebuild the bundled English model. nerkit/models/en/README.md describes the result.

    python scripts/build_en.py CORPORA spacy-en.bin WORK

The file of vectors comes from benchmarks/spacy_vectors.py.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, islice
from pathlib import Path

import numpy as np
from distil import (
    articles,
    averaged,
    first_release,
    install,
    read,
    recut,
    relabelled,
    taught,
    trained,
    up_to,
    without,
    write,
)
from everyday_en import everyday

from nerkit.documents import Document, Sentence, sentences_of
from nerkit.formats.vector_files import vector_blocks
from nerkit.models.bilstm import folder
from nerkit.models.bilstm.features.keys import Index, Spellings, hashed
from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.source import BiLSTM

LABELS = {"PER", "ORG", "LOC", "MISC"}
OWN = {label: label for label in LABELS}
WNUT = {"person": "PER", "corporation": "ORG", "group": "ORG", "location": "LOC"}
WNUT |= {"product": "MISC", "creative-work": "MISC"}
# Few-NERD's places take in nationalities, which are MISC here, so places are left to the model.
FEW_NERD = {"person": "PER", "organization": "ORG", "art": "MISC", "event": "MISC"}
TYPED = {"bionlp13cg": 90_000, "multiconer2": 200_000, "snips": 70_000}  # tokens
HANDLES = 50_000
FIRST_SHARE = 0.4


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


def without_titles(document: Document) -> Document:
    """MultiLeg's names of people take in `Mr` and `Ms`."""
    sentences = [
        each.with_spans(
            [s._replace(start=s.start + (each.tokens[s.start] in ("Mr", "Ms", "Mrs"))) for s in each.spans]
        )
        for each in document.sentences
    ]
    return Document([each.with_spans([s for s in each.spans if s.start < s.end]) for each in sentences])


def knowing_handles(model: Model, vectors: Path) -> Model:
    """The model in which a handle such as `@JetBlue` has the vector of its name."""
    table, *others = model.featurizer.vectors
    words = (word for block, _ in vector_blocks(vectors, "utf-8") for word in block)
    names = list(islice((word for word in words if word.isalpha() and word[0].isupper()), HANDLES))
    keys = np.append(table.index.keys, hashed(Spellings([f"@{name}" for name in names]).lower))
    index = Index.of(keys, np.append(table.index.rows, table.rows(Spellings(names))))
    return replace(
        model, featurizer=replace(model.featurizer, vectors=(replace(table, index=index), *others))
    )


def label(corpora: Path, work: Path, teacher: BiLSTM) -> list[Path]:
    tests = read(corpora / "wikigold/all.txt", *sorted(corpora.glob("crossner/*")))
    tests += read(corpora / "uner-en/test.iob2", corpora / "uner-en/dev.iob2")
    tests += read(corpora / "wnut17/test.conll", corpora / "typed-en/multileg/test.jsonl.gz")

    def completed(documents: list[Document], labels: set[str], thousands: int = 1000) -> list[Document]:
        return list(taught(teacher, up_to(without(documents, tests), 1000 * thousands), labels))

    wikipedia = articles(corpora / "raw/wikipedia-en.jsonl.gz", teacher.tokenizer)
    text = completed(wikipedia[10:], LABELS, 700)
    text += completed(articles(corpora / "raw/wikinews-en.jsonl.gz", teacher.tokenizer), LABELS)
    few_nerd = read(*sorted(corpora.glob("fewnerd-partial/*")))
    text += completed(relabelled(few_nerd, lambda name: FEW_NERD.get(name.split("_")[0])), LABELS, 400)
    text += completed(relabelled(read(*sorted(corpora.glob("redocred/*"))), {"PER": "PER"}.get), LABELS, 100)
    web = completed(relabelled(read(corpora / "uner-en/train-prerelease.iob2.gz"), OWN.get), {"MISC"})
    tweets = completed(
        relabelled(read(*(corpora / f"btc/{part}.conll" for part in "abegh")), OWN.get), {"MISC"}
    )
    web += map(with_whole_handles, tweets)
    web += completed(relabelled(read(corpora / "wnut17/train.conll"), WNUT.get), LABELS)
    law = relabelled(read(corpora / "typed-en/multileg/train.jsonl.gz"), {"PER": "PER"}.get)
    fields = completed(list(map(without_titles, law)), LABELS - {"PER"})
    fields += completed(relabelled(read(corpora / "sec-filings/train.txt"), {}.get), LABELS)
    chat = relabelled(read(corpora / "typed-en/sgd-chat/train.jsonl.gz"), {}.get)
    fields += completed(list(recut(chat, teacher.tokenizer)), LABELS, 50)
    dev = taught(teacher, relabelled(read(corpora / "uner-en/dev.iob2"), OWN.get), {"MISC"})
    write(dev, work / "en-dev.conll.gz")
    parts = {"text": text, "web": web, "fields": fields, "everyday": everyday(text, web, teacher.tokenizer)}
    return [write(documents, work / f"en-{name}.conll.gz") for name, documents in parts.items()]


def typed(corpora: Path, work: Path) -> Iterator[Path]:
    """Corpora with labels of their own, which each declares."""
    tests = read(*corpora.glob("ncbi-disease/*.tsv"), *corpora.glob("typed-en/mit-movie/*"))
    tests += read(corpora / "wikigold/all.txt", *corpora.glob("crossner/*"))
    for name, tokens in TYPED.items():
        documents = up_to(without(read(*corpora.glob(f"typed-en/{name}/train.*")), tests), tokens)
        labels = {
            span.label: f"{name}:{span.label}" for each in sentences_of(documents) for span in each.spans
        }
        yield write(relabelled(documents, labels.get), work / f"en-{name}.conll.gz", sorted(labels.values()))


if __name__ == "__main__":
    corpora, vectors, work = map(Path, sys.argv[1:])
    first = folder.load(first_release("en", work))
    folder.save(knowing_handles(first, vectors), work / "en-start")
    files = label(corpora, work, BiLSTM(first))
    # A network that has told many labels apart is a better start for new ones. Only the four are kept.
    own = write(up_to(read(*files), 400_000), work / "en-own.conll.gz", sorted(LABELS))
    options = {"epochs": 3, "learning_rate": 0.003, "batch_tokens": 1500}
    folder.save(
        trained("en", [own, *typed(corpora, work)], work, start=work / "en-start", **options),
        work / "en-typed",
    )
    model = trained("en", files, work, start=work / "en-typed")
    install("en", averaged(model, first, FIRST_SHARE), first.tokenizer, work)
