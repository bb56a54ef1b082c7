"""Rebuild the bundled Chinese model. nerkit/models/zh/README.md describes the result.

    pip install opencc
    python scripts/build_zh.py CORPORA jieba/dict.txt WORK

The teacher and its labels are kept in WORK and used again. Making them needs a GPU, or a few hours.
"""

import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from distil import articles, read, shuffled, taught, without, write
from fine_tune import fine_tune
from opencc import OpenCC

import nerkit
from nerkit.bundled import model_folder
from nerkit.documents import Document, sentences_of
from nerkit.features.characters import by_character
from nerkit.teacher import Teacher
from nerkit.text.tokenizer import Tokenizer
from nerkit.views.progress import TrainingView

BERT = "google-bert/bert-base-chinese"
LABELS = {"PER", "ORG", "LOC"}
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
    fine_tune(bert, list(sentences_of([*uner, *uner, *shuffled(speech)[:6000]])), work / "zh-teacher")
    teacher = Teacher(str(work / "zh-teacher"))
    write(taught(teacher, list(in_script(wikipedia, simplified)), LABELS), work / "zh-wikipedia.conll.gz")
    write(speech, work / "zh-speech.conll.gz")
    write(in_script(uner, simplified), work / "zh-uner.conll.gz")


def train(corpora: Path, work: Path, words: Path, output: Path) -> None:
    # UNER is small and labelled by people, so it counts three times.
    files = [work / f"zh-{name}.conll.gz" for name in ("wikipedia", "speech", "uner", "uner", "uner")]
    documents = read(*files)
    write(
        in_script(random.Random(0).sample(documents, len(documents) // 2), traditional),
        work / "zh-hant.conll.gz",
    )
    entries = words.read_text("utf-8").splitlines()
    (work / "zh-words.txt").write_text("\n".join([*entries, *map(traditional, entries)]), "utf-8")
    with TrainingView() as view:
        nerkit.train(
            [*files, work / "zh-hant.conll.gz"],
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
    train(corpora, work, words, model_folder("zh"))
