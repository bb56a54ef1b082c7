"""Fit the weights of nerkit/text/english.py, and print how often they are wrong on held-out text.

pip install scikit-learn
python scripts/build_detector.py CORPORA
"""

import random
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from distil import articles, read
from open_corpora import OPEN, parts
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from nerkit.documents import Document, sentences_of
from nerkit.text import english
from nerkit.text.tokenizer import Tokenizer

ENGLISH = """uner-en/train-prerelease.iob2.gz btc/a.conll btc/b.conll btc/g.conll btc/h.conll
    wnut17/train.conll sec-filings/train.txt typed-en/bionlp13cg/train.conll.gz
    typed-en/multileg/train.jsonl.gz typed-en/sgd-chat/train.jsonl.gz
    typed-en/snips/train.jsonl.gz"""
RAW = "ca cs de es fi fr hu id it nl pl pt ro sv tr vi"
LABELLED = ("da", "de", "fr", "hr", "id", "nb", "pt", "sk", "sr")
CAUTION = 5  # how much worse it is to take English for another language than the other way round
LENGTHS = (1, 2, 2, 3, 3, 4, 6, 10, 20)  # words; short texts teach that rarer words count too


def fragments(documents: list[Document], count: int, rng: random.Random) -> Iterator[tuple[int, str]]:
    sentences = [sentence.tokens for sentence in sentences_of(documents)]
    for words in rng.choices(sentences, k=count):
        length = rng.choice(LENGTHS)
        start = rng.randrange(max(len(words) - length, 0) + 1) if rng.random() < 0.8 else 0
        text = " ".join(words[start : start + length])
        for mark in ".,?!:;'’":
            text = text.replace(f" {mark}", mark)
        yield len(text.split()), text.lower() if rng.random() < 0.03 else text


def main(corpora: Path) -> None:
    ours = [read(corpora / name) for name in ENGLISH.split()]
    ours += [
        articles(corpora / f"raw/{name}-en.jsonl.gz", Tokenizer(), 400) for name in ("wikipedia", "wikinews")
    ] * 3
    others = [articles(corpora / f"raw/languages/{name}.jsonl.gz", Tokenizer(), 3000) for name in RAW.split()]
    others += [parts(corpora, name)["train"] for name, each in OPEN.items() if each.language in LABELLED]
    rng, learnt, held = random.Random(0), [], []
    for is_foreign, sources, count in [(False, ours, 30_000), (True, others, 20_000)]:
        for documents in sources:
            sentences = [Document([sentence]) for sentence in sentences_of(documents)]
            cut = len(sentences) * 9 // 10
            learnt += [(is_foreign, text) for _, text in fragments(sentences[:cut], count, rng)]
            held += [(is_foreign, *each) for each in fragments(sentences[cut:], count // 10, rng)]
    answers, texts = zip(*learnt, strict=True)
    keys, starts = english.keys_of(texts)
    rows = csr_matrix(
        ((keys > 0) * 1.0, keys, np.append(starts, len(keys))), (len(texts), 2**english.KEY_BITS)
    )
    fitted = LogisticRegression(C=0.2, class_weight={False: CAUTION, True: 1}, max_iter=300).fit(
        rows, answers
    )
    weights = fitted.coef_[0] * english.FOREIGN / -fitted.intercept_[0]
    weights.round().clip(-127, 127).astype(np.int8).tofile(english.WEIGHTS)

    is_foreign, lengths, texts = map(np.array, zip(*held, strict=True))
    is_wrong = is_foreign == english.are_english(texts.tolist())
    print("| Words | English taken for another | Another taken for English |\n|--:|--:|--:|")
    for least, more in pairwise([1, 3, 5, 8, 12, 26]):
        own = (least <= lengths) & (lengths < more)
        shares = (f"{is_wrong[own & (is_foreign == side)].mean():.1%}" for side in (False, True))
        print(f"| {least} to {more - 1} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
