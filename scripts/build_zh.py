"""Rebuild the bundled Chinese model. nerkit/models/zh/README.md describes the result.

    pip install opencc
    python scripts/build_zh.py CORPORA jieba/dict.txt WORK

Run build_en.py first with the same WORK: its data supplies names in Latin letters.
The teacher and its labels are kept in WORK and used again. Making them needs a GPU, or a few hours.
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from math import isqrt
from pathlib import Path

from distil import articles, read, shuffled, taught, without, write
from opencc import OpenCC

import nerkit
from nerkit.documents import Document, Sentence, Span, sentences_of
from nerkit.models.bilstm.features.lexicon import LONGEST_WORD
from nerkit.models.catalogue import BUNDLED
from nerkit.models.transformer.source import Transformer
from nerkit.text.characters import by_character
from nerkit.text.tokenizer import Tokenizer
from nerkit.views.progress import TrainingView

BERT = "google-bert/bert-base-chinese"
LABELS = {"PER", "ORG", "LOC"}
JIEBA_CLASS = {"PER": "nr", "ORG": "nt", "LOC": "ns"}
simplified, traditional = OpenCC("t2s").convert, OpenCC("s2tw").convert


def in_script(documents: list[Document], convert: Callable[[str], str]) -> Iterator[Document]:
    """Each sentence on its own, in the other script. The few whose length would change stay as they are."""
    for sentence in sentences_of(documents):
        converted = list(convert("".join(sentence.tokens)))
        yield Document(
            [replace(sentence, tokens=converted) if len(converted) == len(sentence.tokens) else sentence]
        )


def label(corpora: Path, work: Path, bert: str) -> None:
    tests = read(corpora / "uner-zh/test.iob2.gz", corpora / "uner-zh/dev.iob2.gz")
    tests += read(corpora / "cnerta-nested-zh/test.jsonl")
    uner = without(map(by_character, read(corpora / "uner-zh/train.iob2.gz")), tests, simplified)
    speech = without(read(*sorted(corpora.glob("aishell-zh/*"))), tests, simplified)
    wikipedia = without(
        articles(corpora / "raw/wikipedia-zh.jsonl.gz", Tokenizer("character")), tests, simplified
    )
    write([*uner, *uner, *shuffled(speech)[:6000]], lessons := work / "zh-teacher.conll.gz")
    nerkit.train(lessons, work / "zh-teacher", corpora / "uner-zh/dev.iob2.gz", start=f"hf:{bert}")
    teacher = Transformer.load(str(work / "zh-teacher"))
    write(taught(teacher, list(in_script(wikipedia, simplified)), LABELS), work / "zh-wikipedia.conll.gz")
    write(speech, work / "zh-speech.conll.gz")
    write(in_script(uner, simplified), work / "zh-uner.conll.gz")


def latin_names(path: Path) -> dict[str, Counter[str]]:
    """The names in the English model's data, by label."""
    names: dict[str, Counter[str]] = {label: Counter() for label in sorted(LABELS)}
    for sentence in sentences_of(read(path)):
        for start, end, label, *_ in sentence.spans:
            name = " ".join(sentence.tokens[start:end])
            if label in LABELS and re.fullmatch(r"[A-Z][A-Za-z]+( [A-Z][A-Za-z]+){0,2}", name):
                names[label][name] += 1
    return names


def with_latin_names(documents: list[Document], names: dict[str, Counter[str]]) -> Iterator[Document]:
    """Sentences in which one entity gives way to a name in Latin letters, which the corpora have few of."""
    rng = random.Random(0)
    pools = {
        label: [name for name, n in found.items() for _ in range(isqrt(n))] for label, found in names.items()
    }
    for sentence in sentences_of(documents):
        if sentence.spans and not sentence.unknown:
            old = rng.choice(sentence.spans)
            letters = list(rng.choice(pools[old.label]).replace(" ", ""))
            shift = len(letters) - (old.end - old.start)
            spans = [
                Span(start + shift * (start > old.start), end + shift * (end > old.start), label)
                for start, end, label, *_ in sentence.spans
            ]
            yield Document(
                [Sentence(sentence.tokens[: old.start] + letters + sentence.tokens[old.end :], spans)]
            )


def word_list(jieba: Path, names: dict[str, Counter[str]]) -> str:
    """jieba's words in both scripts, and the words of Latin names in the class of their usual label."""
    entries = jieba.read_text("utf-8").splitlines()
    uses: Counter[tuple[str, str]] = Counter()
    for label, found in names.items():
        for name, count in found.items():
            uses.update({(word[:LONGEST_WORD], label): count for word in name.split() if len(word) > 2})
    latin = [f"{word} {count} {JIEBA_CLASS[label]}" for (word, label), count in uses.most_common(30_000)]
    return "\n".join([*entries, *map(traditional, entries), *latin])


def train(corpora: Path, work: Path, jieba: Path, output: Path) -> None:
    # UNER is small and labelled by people, so it counts three times.
    files = [work / f"zh-{name}.conll.gz" for name in ("wikipedia", "speech", "uner", "uner", "uner")]
    documents, names = shuffled(read(*files)), latin_names(work / "en-wikipedia.conll.gz")
    write(in_script(documents[: len(documents) // 2], traditional), work / "zh-hant.conll.gz")
    write(with_latin_names(documents[-len(documents) // 5 :], names), work / "zh-latin.conll.gz")
    (work / "zh-words.txt").write_text(word_list(jieba, names), "utf-8")
    with TrainingView() as view:
        nerkit.train(
            [*files, work / "zh-hant.conll.gz", work / "zh-latin.conll.gz"],
            output,
            corpora / "uner-zh/dev.iob2.gz",
            vectors=f"hf:{BERT}",
            lexicon=work / "zh-words.txt",
            config=Path(__file__).with_name("zh.toml"),
            tell=view.show,
        )


if __name__ == "__main__":
    corpora, words, work = map(Path, sys.argv[1:])
    if not (work / "zh-uner.conll.gz").exists():
        label(corpora, work, BERT)
    train(corpora, work, words, BUNDLED["zh"].folder)
