"""Rebuild the bundled Chinese model. nerkit/models/zh/README.md describes the result.

    pip install opencc
    python scripts/build_zh.py CORPORA jieba/dict.txt WORK

Run build_en.py first with the same WORK: its data supplies names in Latin letters.
The teacher's labels are kept in WORK and used again.
"""

import gzip
import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from distil import (
    articles,
    averaged,
    first_release,
    install,
    read,
    relabelled,
    shuffled,
    taught,
    trained,
    up_to,
    without,
    write,
)
from everyday_zh import everyday, punctuated
from opencc import OpenCC

import nerkit
from nerkit.documents import Document, Sentence, sentences_of
from nerkit.models.bilstm import folder
from nerkit.models.names import source_named
from nerkit.text.characters import by_character
from nerkit.text.tokenizer import Tokenizer

ENCODER = "hf:google-bert/bert-base-chinese"
FIRST_SHARE = 0.2
LABELS = {"PER", "ORG", "LOC"}
simplified, traditional = OpenCC("t2s").convert, OpenCC("s2tw").convert


def in_script(documents: list[Document], convert: Callable[[str], str]) -> Iterator[Document]:
    """Each sentence on its own, in the other script. The few whose length would change stay as they are."""
    for sentence in sentences_of(documents):
        converted = list(convert("".join(sentence.tokens)))
        yield Document(
            [replace(sentence, tokens=converted) if len(converted) == len(sentence.tokens) else sentence]
        )


def agreed(one: Sentence, other: Sentence) -> Document:
    """The entities that two labellings of a sentence share. The tokens of any others are unknown."""
    first, second = ({span[:3] for span in each.spans} for each in (one, other))
    unknown = {token for start, end, _ in first ^ second for token in range(start, end)}
    spans = [span for span in one.spans if span[:3] in second]
    return Document([Sentence(one.tokens, spans, unknown=sorted(unknown.union(one.unknown, other.unknown)))])


def label(corpora: Path, jieba: Path, work: Path, first: Path) -> list[Path]:
    tests = read(corpora / "uner-zh/test.iob2.gz", dev := corpora / "uner-zh/dev.iob2.gz")
    tests += read(corpora / "cnerta-nested-zh/test.jsonl", corpora / "msra-zh/test.txt.gz")
    write(map(by_character, read(dev)), work / "zh-dev.conll.gz")

    def raw(name: str, thousands: int) -> list[Document]:
        text = articles(corpora / f"raw/{name}.jsonl.gz", Tokenizer("character"))
        return without(up_to(text, 1000 * thousands), tests, simplified)

    uner = without(map(by_character, read(corpora / "uner-zh/train.iob2.gz")), tests, simplified)
    speech = list(punctuated(without(read(*sorted(corpora.glob("aishell-zh/*"))), tests, simplified)))
    if not (labelled := work / "zh-taught.conll.gz").exists():
        named = [each for each in speech[100:] if len(each.sentences[0].spans) > 1]
        lessons = write(up_to(named, 150_000), work / "zh-lessons.conll.gz")
        check = write(speech[:100], work / "zh-teacher-dev.conll.gz")
        nerkit.train(lessons, work / "zh-teacher", check, start=ENCODER, epochs=1)
        text = list(in_script(raw("languages/zh", 450), simplified))
        write(list(taught(source_named(work / "zh-teacher"), text, LABELS)), labelled)
    # The teacher follows AISHELL, which labels 美国 in 美国总统. UNER does not, and is of Wikipedia.
    with gzip.open(corpora / "raw/languages/zh.jsonl.gz", "rt", encoding="utf-8") as file:
        ntrex = "".join(record["text"] for record in map(json.loads, file) if record["source"] == "NTREX")
    letters, text, older = "".join(simplified(ntrex).split()), read(labelled), source_named(first)
    news = speech + [each for each in text if "".join(each.sentences[0].tokens) in letters]
    text = [each for each in text if "".join(each.sentences[0].tokens) not in letters]
    again = taught(older, relabelled(text, {}.get), LABELS)
    wikipedia = list(map(agreed, sentences_of(text), sentences_of(again)))
    wikipedia += taught(older, raw("wikipedia-zh", 200) + raw("wikipedia-zh-traditional", 200), LABELS)
    names = read(corpora / "languages/multiconer1-zh/train.conll.gz")
    names = list(in_script(uner + relabelled(names, {"CORP": "ORG", "PER": "PER"}.get), simplified))
    made = everyday(news, names, read(work / "en-text.conll.gz"), jieba)
    # UNER is small and labelled by people, so it counts three times.
    documents = shuffled([*uner * 3, *news, *made, *wikipedia])
    cut = len(documents) // 6
    return [write([*in_script(documents[:cut], traditional), *documents[cut:]], work / "zh-all.conll.gz")]


if __name__ == "__main__":
    corpora, jieba, work = map(Path, sys.argv[1:])
    first = first_release("zh", work)
    model, start = trained("zh", label(corpora, jieba, work, first), work, start=first), folder.load(first)
    install("zh", averaged(model, start, FIRST_SHARE), start.tokenizer, work)
