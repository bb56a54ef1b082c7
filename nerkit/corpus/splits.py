"""Dividing documents among training, dev and test."""

import math
import random
import re
from collections.abc import Sequence
from dataclasses import replace

from nerkit.documents import Document, Sentence
from nerkit.errors import NerkitError

PARTS = ("train", "dev", "test")


def parse_shares(given: str | Sequence[float]) -> tuple[float, ...]:
    """`80,10,10` or `0.9,0.1` as the shares of train, dev and test."""
    text = given if isinstance(given, str) else ",".join(map(str, given))
    try:
        shares = tuple(float(share) for share in re.split(r"[,/: ]+", text.replace("%", "").strip()))
    except ValueError:
        shares = ()
    whole = any(math.isclose(sum(shares), total, rel_tol=0.011) for total in (1, 10, 100))
    if not (2 <= len(shares) <= len(PARTS) and whole and shares[0] > 0 and min(shares) >= 0):
        raise NerkitError(
            f"cannot split by {text!r}; give two or three shares that add up to 100, as in 80,10,10"
        )
    return shares


def split_documents(
    documents: Sequence[Document], shares: Sequence[float], seed: int = 0, keep_whole: bool = False
) -> list[list[Document]]:
    """Divide documents into parts with about these shares of the sentences. Each part keeps their order.

    Copies stay in one part. Documents are cut between sentences if that is the only way to fill every part
    or, unless `keep_whole`, to come within a factor of two of the shares.
    """
    total = sum(len(document.sentences) for document in documents)
    targets = [total * share / sum(shares) for share in shares]
    for longest in (total, max(1, int(min(filter(None, targets), default=0) / 4)), 1):
        parts = _divided([piece for each in documents for piece in _pieces(each, longest)], targets, seed)
        sizes = [sum(len(document.sentences) for document in part) for part in parts]
        pairs = [(size, target) for size, target in zip(sizes, targets, strict=True) if target]
        if all(size and (keep_whole or target / 2 <= size <= max(2 * target, 1)) for size, target in pairs):
            break
    return parts


def wording(sentence: Sentence) -> str:
    """What copies of a sentence share, whatever their case, spacing and punctuation."""
    return "".join(filter(str.isalnum, "".join(sentence.tokens).casefold()))


def _originals(documents: Sequence[Document]) -> list[int]:
    """For each document, the first of its copies. A copy has over half of its text from earlier ones."""
    originals = list(range(len(documents)))

    def original(number: int) -> int:
        while originals[number] != number:
            number = originals[number]
        return number

    first_in: dict[str, int] = {}
    for number, document in enumerate(documents):
        texts = list(map(wording, document.sentences))
        copied = [text for text in texts if first_in.setdefault(text, number) != number]
        if 2 * sum(map(len, copied)) > sum(map(len, texts)):
            first, *others = sorted({original(first_in[text]) for text in copied})
            for other in [*others, number]:
                originals[other] = first
    return list(map(original, originals))


def _divided(documents: Sequence[Document], targets: Sequence[float], seed: int) -> list[list[Document]]:
    """The smaller parts draw first, and the largest takes what is left."""
    originals, sizes = _originals(documents), [0] * len(documents)
    for document, original in zip(documents, originals, strict=True):
        sizes[original] += len(document.sentences)
    left = [index for index, size in enumerate(sizes) if size]
    random.Random(seed).shuffle(left)
    *smaller, largest = sorted(range(len(targets)), key=lambda part: (targets[part], -part))
    owners = [largest] * len(documents)
    for turn, part in enumerate(smaller):
        # Leave a document for each part that has yet to draw or, if they are too few, for the largest.
        waiting = 1 + sum(targets[later] > 0 for later in smaller[turn + 1 :])
        spare = max(len(left) - waiting, int(len(left) > 1))
        wanted = targets[part]
        drawn: list[int] = []
        for index in left:
            if len(drawn) < spare and sizes[index] < 2 * wanted:
                drawn.append(index)
                wanted -= sizes[index]
        if not drawn and targets[part] and spare:
            drawn = [min(left, key=sizes.__getitem__)]
        for index in drawn:
            owners[index] = part
        left = [index for index in left if owners[index] == largest]
    parts: list[list[Document]] = [[] for _ in targets]
    for document, original in zip(documents, originals, strict=True):
        parts[owners[original]].append(document)
    return parts


def _pieces(document: Document, longest: int) -> list[Document]:
    if len(document.sentences) <= longest:
        return [document]
    pieces = []
    for first in range(0, len(document.sentences), longest):
        sentences, text = document.sentences[first : first + longest], document.text
        if text is not None:
            start, last = sentences[0].offsets[0], sentences[-1]
            text = text[start : last.offsets[-1] + len(last.tokens[-1])]
            sentences = [replace(one, offsets=[at - start for at in one.offsets]) for one in sentences]
        pieces.append(replace(document, sentences=sentences, text=text))
    return pieces
