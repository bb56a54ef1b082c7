"""Precision and recall of `--rules numbers` on model-labelled sentences drawn at random from real text.

    python benchmarks/number_rules.py CORPORA [--mistakes]
    python benchmarks/number_rules.py CORPORA --draw SEED    # a new sample to label

number_rules.tsv has a row per sentence: its file, record, start and end, then `start:end:LABEL` for each
mention. Only odd-numbered records are drawn, so the even ones are free for working on the rules.
"""

import argparse
import gzip
import json
import random
import re
from collections import Counter
from functools import cache
from itertools import accumulate
from pathlib import Path

from nerkit.documents import Document, Sentence, sentences_of
from nerkit.formats.reading import read_corpus
from nerkit.rules import numbers
from nerkit.rules.matcher import Rules
from nerkit.text.tokenizer import Tokenizer

# The language; how many sentences to draw from all; how many more from those with a digit.
SOURCES = {
    "conll2003/train.txt": ("English", 70, 50),
    "conll2000/train.txt.gz": ("English", 70, 50),
    "sec-filings/train.txt": ("English", 40, 30),
    "wnut17/train.conll": ("English", 90, 50),
    "raw/wikipedia-en.jsonl.gz": ("English", 70, 50),
    "msra-zh/train.txt.gz": ("Chinese", 110, 110),
    "resume-zh/train.bmes": ("Chinese", 50, 0),
    "weibo-zh/train.txt": ("Chinese", 100, 30),
    "raw/wikipedia-zh.jsonl.gz": ("Chinese", 70, 50),
}
LABELS = Path(__file__).with_suffix(".tsv")


@cache
def records(corpora: Path, source: str) -> list[Document]:
    """Articles as text alone, or a column file's sentences with their own tokens."""
    if source.startswith("raw/"):
        with gzip.open(corpora / source, "rt", encoding="utf-8") as lines:
            return [Document([], json.loads(line)["text"]) for line in lines]
    gap = " " if SOURCES[source][0] == "English" else ""
    documents = []
    for sentence in sentences_of(read_corpus(corpora / source).documents):
        offsets = [*accumulate((len(token + gap) for token in sentence.tokens[:-1]), initial=0)]
        documents.append(Document([Sentence(sentence.tokens, [], offsets)], gap.join(sentence.tokens)))
    return documents


def draw(corpora: Path, seed: int) -> None:
    """Print sentences that are not among those already labelled."""
    rng = random.Random(seed)
    labelled = {tuple(row.split("\t")[:3]) for row in LABELS.read_text(encoding="utf-8").splitlines()}
    for source, (_, plain, with_digit) in SOURCES.items():
        pool = []
        for number, record in [*enumerate(records(corpora, source))][1::2]:
            text = record.text or ""
            for sentence in record.sentences or Tokenizer().split([text])[0].sentences:
                start, end = sentence.offsets[0], sentence.offsets[-1] + len(sentence.tokens[-1])
                if (source, str(number), str(start)) not in labelled:
                    pool.append((number, start, end, re.sub(r"\s", " ", text[start:end])))
        rng.shuffle(pool)
        for row in pool[:plain] + [row for row in pool[plain:] if re.search(r"\d", row[3])][:with_digit]:
            print(source, *row, sep="\t")


def score(corpora: Path, show_mistakes: bool) -> None:
    rules = Rules.load(["numbers"])
    counts: Counter[tuple[str, str, str]] = Counter()
    for row in LABELS.read_text(encoding="utf-8").splitlines():
        source, number, start, end, *mentions = row.split("\t")
        language, document = SOURCES[source][0], records(corpora, source)[int(number)]
        text = (document.text or "")[int(start) : int(end)]
        if not document.sentences:
            (document,) = Tokenizer("word" if language == "English" else "character").split([text])
        for sentence, spans in zip(document.sentences, rules.match([document]), strict=True):
            sentence.spans = spans
        found = {entity[:3] for entity in document.entities()}
        gold = {(int(a), int(b), label) for a, b, label in (mention.split(":") for mention in mentions)}
        for kind, entities in {"gold": gold, "found": found, "correct": gold & found}.items():
            counts.update((language, label, kind) for entity in entities for label in (entity[2], "all"))
        for a, b, label in sorted(gold ^ found) if show_mistakes else ():
            kind = "missed" if (a, b, label) in gold else "spurious"
            print(kind, label, repr(f"{text[max(a - 20, 0) : a]}[{text[a:b]}]{text[b : b + 20]}"))
    print("| Language | Label | Mentions | Precision | Recall |\n|---|---|---|---|---|")
    for language in ("English", "Chinese"):
        for label in ("all", *sorted(numbers.LABELS)):
            total, guesses, correct = (counts[language, label, kind] for kind in ("gold", "found", "correct"))
            print(f"| {language} | {label} | {total} | {correct / guesses:.1%} | {correct / total:.1%} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--draw", type=int, metavar="SEED")
    parser.add_argument("--mistakes", action="store_true")
    arguments = parser.parse_args()
    if arguments.draw is None:
        score(arguments.corpora, arguments.mistakes)
    else:
        draw(arguments.corpora, arguments.draw)
