"""Rebuild the bundled model for many languages. nerkit/models/xx/README.md describes the result.

    python scripts/build_xx.py CORPORA WORK

The teacher and its labels are kept in WORK and used again.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from distil import (
    articles,
    averaged,
    install,
    names_in,
    read,
    recut,
    relabelled,
    taught,
    trained,
    up_to,
    without,
    write,
)
from everyday_xx import ADDRESSES, everyday
from open_corpora import OPEN, parts, reconciled

import nerkit
from nerkit.documents import Document, Sentence, sentences_of
from nerkit.models.bilstm import folder
from nerkit.models.names import source_named
from nerkit.text.tokenizer import Tokenizer

ENCODER, TABLE = "hf:FacebookAI/xlm-roberta-base", "hf:google-bert/bert-base-multilingual-cased"
LABELS = {"PER", "ORG", "LOC"}
TOKENIZER = Tokenizer(
    keep_hyphens=True, split_negation=False, cuts=("elision", "suffix"), many_languages=True
)
CORPORA = {name: each for name, each in OPEN.items() if each.language not in ("ja", "ko")}
# Thousands of tokens for the teacher to learn from, and to label. Languages with no labels get the most.
LESSONS = {
    "germeval2014-de": 25,
    "winer-fr": 25,
    "wikiner-ru": 25,
    "uner-pt": 15,
    "norne-nb": 15,
    "uner-hr": 15,
}
LESSONS |= {"nerkor-hu": 12, "turku-fi": 8, "uner-da": 8, "uner-sk": 8, "aqmar-ar": 8, "idner-news-id": 6}
RAW = {
    "de": 170,
    "it": 170,
    "nl": 130,
    "pl": 130,
    "es": 100,
    "fr": 70,
    "pt": 60,
    "ru": 70,
    "tr": 50,
    "uk": 40,
}
RAW |= dict.fromkeys(["sv", "cs", "el", "ro", "ar", "he", "vi"], 30)
RAW |= dict.fromkeys(["bg", "ca", "fa", "fi", "hi", "hu", "id"], 20)
MULTICONER = {"PER": "PER", "LOC": "LOC", "CORP": "ORG", "GRP": "ORG"}
LAST, FIRST_SHARE = {"epochs": 2, "learning_rate": 0.0015, "muon": False, "recase": 0.15}, 0.5
UNCASED = {"es": 100, "nl": 40}  # from MultiCoNER


def with_names(documents: list[Document]) -> list[Document]:
    """Less most of the sentences that can hold no name but their first word, which teach little."""
    rng = random.Random(0)

    def is_kept(sentence: Sentence) -> bool:
        return not "".join(sentence.tokens[1:]).islower() or rng.random() < 0.25

    kept = (list(filter(is_kept, document.sentences)) for document in documents)
    return [Document(sentences) for sentences in kept if sentences]


def recased(documents: list[Document], cased: list[Document]) -> Iterator[Document]:
    """MultiCoNER is in lower case. Its names get their capitals back, and `cased` text shows the rest."""
    uses = Counter(word for sentence in sentences_of(cased) for word in sentence.tokens[1:])
    for sentence in sentences_of(documents):
        words = [max(word, word.title(), word.upper(), key=uses.__getitem__) for word in sentence.tokens]
        for start, end, label, *_ in sentence.spans:
            for place in range(start, {"PROD": start, "CW": start + 1}.get(label, end)):
                if words[place].islower() and (place == start or uses[words[place]] < uses.total() / 2000):
                    words[place] = words[place].title()
        yield Document([Sentence([words[0][0].upper() + words[0][1:], *words[1:]], sentence.spans)])


def held_out(corpora: Path) -> list[Document]:
    tests = [each for name in CORPORA for part in ("dev", "test") for each in parts(corpora, name)[part]]
    tests += read(*corpora.glob("languages/wikineural/*"), *corpora.glob("languages/turkish-wiki-tr/*"))
    return tests + read(
        corpora / "wikigold/all.txt", corpora / "uner-en/test.iob2", *corpora.glob("crossner/*")
    )


def label(corpora: Path, work: Path, tests: list[Document]) -> None:
    splits = {name: parts(corpora, name) for name in CORPORA}

    def prepared(name: str, documents: list[Document]) -> list[Document]:
        return list(recut(reconciled(documents, CORPORA[name].has_descriptors), TOKENIZER))

    def unseen(documents: list[Document], thousands: int) -> list[Document]:
        return up_to(with_names(without(documents, tests)), 1000 * thousands)

    if not (work / "xx-teacher/config.json").exists():
        own = {name: prepared(name, without(split["train"], tests)) for name, split in splits.items()}
        people = [each for name in own for each in up_to(own[name], CORPORA[name].most_tokens)]
        write(people, work / "xx-people.conll.gz")
        dev = [each for name in own for each in prepared(name, up_to(splits[name]["dev"], 4000))]
        write(dev, work / "xx-dev.conll.gz")
        wikipedia = unseen(articles(corpora / "raw/wikipedia-en.jsonl.gz", TOKENIZER, 300), 200)
        english = list(taught(source_named("en"), wikipedia, LABELS))
        write(english, work / "xx-english.conll.gz")
        lessons = [
            each for name, size in LESSONS.items() for each in up_to(with_names(own[name]), 1000 * size)
        ]
        write([*lessons, *up_to(english, 25_000)], work / "xx-lessons.conll.gz")
        write(up_to(dev, 15_000), work / "xx-teacher-dev.conll.gz")
        files = work / "xx-lessons.conll.gz", work / "xx-teacher", work / "xx-teacher-dev.conll.gz"
        print("The teacher's dev F1:", nerkit.train(*files, start=ENCODER, epochs=1, swap=0), flush=True)
    teacher = source_named(work / "xx-teacher")
    for language, size in RAW.items():
        if not (path := work / f"xx-raw-{language}.conll.gz").exists():
            raw = articles(corpora / f"raw/languages/{language}.jsonl.gz", TOKENIZER)
            text = unseen(raw, size)
            if language in UNCASED:
                uncased = read(corpora / f"languages/multiconer1-{language}/train.conll.gz")
                text += unseen(
                    list(recut(relabelled(recased(uncased, raw), {}.get), TOKENIZER)), UNCASED[language]
                )
            write(list(taught(teacher, text, LABELS)), path)


def roughened(corpora: Path, work: Path) -> Iterator[Document]:
    for language in ADDRESSES:
        text, firms = read(work / f"xx-raw-{language}.conll.gz"), []
        if (path := corpora / f"languages/multiconer1-{language}/train.conll.gz").exists():
            uncased = list(recut(read(path), TOKENIZER))
            firms = names_in(relabelled(recased(uncased, text), MULTICONER.get))["ORG"]
            yield from relabelled(up_to(uncased, 40_000), MULTICONER.get)
        yield from everyday(language, text, firms)


if __name__ == "__main__":
    corpora, work = map(Path, sys.argv[1:])
    label(corpora, work, tests := held_out(corpora))
    files = [work / "xx-people.conll.gz", work / "xx-english.conll.gz", *sorted(work.glob("xx-raw-*"))]
    folder.save(first := trained("xx", files, work, vectors=TABLE), work / "xx-first")
    files = [
        write(
            [*up_to(read(*files), 2_000_000), *without(roughened(corpora, work), tests)],
            work / "xx-rough.conll.gz",
        )
    ]
    model = trained("xx", files, work, start=work / "xx-first", **LAST)
    install("xx", averaged(model, first, FIRST_SHARE), TOKENIZER, work)
