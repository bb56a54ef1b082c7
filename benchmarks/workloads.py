"""The inputs of the speed benchmark, made from Wikipedia articles, and F1 for taggers of raw text."""

import gzip
import json
import random
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, count, cycle, islice
from pathlib import Path
from string import ascii_letters

from nerkit.documents import Sentence, sentences_of
from nerkit.evaluation.scores import Counts
from nerkit.formats.columns.writer import conll_file
from nerkit.formats.reading import read_corpus

# The labels that every tagger has, with the OntoNotes names that spaCy uses.
SHARED_LABELS = {"PER": "PER", "PERSON": "PER", "ORG": "ORG", "LOC": "LOC", "GPE": "LOC", "FAC": "LOC"}


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def paragraphs(articles: Path) -> Iterator[str]:
    with gzip.open(articles, "rt", encoding="utf-8") as records:
        for record in records:
            yield from filter(None, map(str.strip, json.loads(record)["text"].splitlines()))


def count_words(line: str) -> int:
    return len(line.split())


def up_to(lines: Iterable[str], total: int, size: Callable[[str], int] = count_words) -> Iterator[str]:
    """The first lines whose sizes reach `total`."""
    for line in lines:
        yield line
        total -= size(line)
        if total <= 0:
            return


def repeated(articles: Path, words: int) -> Iterator[str]:
    """All the articles, over and over."""
    return up_to(cycle(paragraphs(articles)), words)


def spread(lines: Sequence[str], words: int) -> Sequence[str]:
    """Evenly spaced lines that hold about this many words."""
    return lines[:: max(sum(map(count_words, lines)) // words, 1)]


def short_sentences(lines: Iterable[str], tokens: int, count: int) -> Iterator[str]:
    """Sentences that have exactly this many words and punctuation marks."""
    sentences = (sentence for line in lines for sentence in re.split(r"(?<=[a-z]{2}\.) (?=[A-Z])", line))
    return islice((text for text in sentences if len(re.findall(r"\w+|\S", text)) == tokens), count)


def messages(lines: Iterable[str], words: int) -> Iterator[str]:
    for line in map(str.split, lines):
        yield from (" ".join(line[start : start + words]) for start in range(0, len(line), words))


def minified(characters: int) -> str:
    """Made-up JavaScript, with short names and no line end."""
    draw = random.Random(0)
    forms = [
        "function {}({},{}){{",
        "var {}={}.{}(1);",
        'if({}==="{}")return {}}}',
        "{}[{}]=new {};",
        "{}&&{}({}),",
    ]
    names = [
        *ascii_letters * 20,
        *("".join(draw.choices(ascii_letters, k=draw.randint(2, 9))) for _ in range(1000)),
    ]
    return "".join(
        up_to((draw.choice(forms).format(*draw.choices(names, k=3)) for _ in count()), characters, len)
    )


def relabelled(conll2003: Path, documents: int, labels: int) -> Iterator[str]:
    """The first documents as CoNLL, with each label split by a hash of its entities' first words."""
    some, kinds = read_corpus(conll2003).documents[:documents], ["PER", "ORG", "LOC", "MISC"]
    for sentence in sentences_of(some):
        for place, span in enumerate(sentence.spans):
            own = range(kinds.index(span.label), labels, len(kinds))
            chosen = own[zlib.crc32(sentence.tokens[span.start].lower().encode()) % len(own)]
            sentence.spans[place] = span._replace(label=f"L{chosen}")
    return iter("".join(conll_file(some)).splitlines())


def phrase_rules(lines: Iterable[str], count: int) -> list[str]:
    """Rule rows for every run of several capitalised words in the text, and random names made of those words.

    So the list matches often, and far more often nearly matches.
    """
    found = sorted(set(re.findall(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+){1,4}\b", "\n".join(lines))))
    words = sorted({word for phrase in found for word in phrase.split()})
    phrases = dict.fromkeys(found[:count])
    draw = random.Random(0)
    while len(phrases) < count:
        phrases[" ".join(draw.choices(words, k=draw.randint(2, 4)))] = None
    return [f"{phrase}\tNAME" for phrase in phrases]


def count_tokens(conll: Path) -> int:
    with conll.open("rb") as rows:
        return sum(1 for row in rows if row.strip() and not row.startswith(b"-DOCSTART-"))


def shared_entities(sentences: Iterable[Sentence]) -> tuple[str, set[tuple[int, int, str]]]:
    """A text without its white space, and its entities as offsets that do not depend on the tokeniser.

    Corpora disagree on whether a name holds its "the" and its "'s", so neither counts.
    """
    text: list[str] = []
    entities = set()
    offset = 0
    for sentence in sentences:
        tokens = ["".join(token.split()) for token in sentence.tokens]
        edges = list(accumulate(map(len, tokens), initial=offset))
        for start, end, label, *_ in sentence.spans:
            if label in SHARED_LABELS:
                start += tokens[start].lower() == "the"
                end -= tokens[end - 1] == "'s"
                entities.add((edges[start], edges[end], SHARED_LABELS[label]))
        text += tokens
        offset = edges[-1]
    return "".join(text), entities


def raw_text_f1(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> float:
    (text, wanted), (echoed, found) = shared_entities(gold), shared_entities(predicted)
    if text != echoed:
        raise SystemExit("a tagger changed the text, so its entities cannot be lined up with the gold ones")
    return Counts(len(wanted), len(found), len(wanted & found)).f1
