"""What the two build scripts share: open text, a teacher's labels for it, and keeping test data out."""

import gzip
import json
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nerkit.documents import Document, Sentence, Span, outside_in, sentences_of
from nerkit.formats.columns.writer import conll_text
from nerkit.formats.reading import read_corpus
from nerkit.models.source import find_spans
from nerkit.models.transformer.source import Transformer
from nerkit.text.batch import grouped
from nerkit.text.tokenizer import Tokenizer

SURE = 0.7  # a teacher's entity that scores less is marked unknown, and so is not learnt either way


def read(*paths: Path) -> list[Document]:
    return [document for path in paths for document in read_corpus(path).documents]


def articles(path: Path, tokenizer: Tokenizer) -> list[Document]:
    """Each line of an article is a heading or a paragraph, so no sentence runs over a line's end."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        texts = [json.loads(line)["text"] for line in file]
    return [Document(list(sentences_of(tokenizer.split(text.split("\n"))))) for text in texts]


def without(
    documents: Iterable[Document], tests: Iterable[Document], normalise: Callable[[str], str] = str.lower
) -> list[Document]:
    """The documents, less every sentence that has the same letters and digits as a test sentence."""

    def letters(sentence: Sentence) -> str:
        return "".join(filter(str.isalnum, normalise("".join(sentence.tokens))))

    banned = set(map(letters, sentences_of(tests)))
    kept = ([s for s in document.sentences if letters(s) not in banned] for document in documents)
    return [Document(sentences) for sentences in kept if sentences]


def taught(teacher: Transformer, documents: Sequence[Document], labels: set[str]) -> Iterator[Document]:
    """The documents with the teacher's entities of `labels`, wherever they have none of their own."""
    for batch in grouped(documents, lambda document: len(document.sentences), 20_000):
        found = iter(find_spans(teacher, batch, scores=True))
        for document in batch:
            yield Document([_merged(sentence, next(found), labels) for sentence in document.sentences])


def _merged(sentence: Sentence, found: list[Span], labels: set[str]) -> Sentence:
    new = sentence.leaves_room_for(span for span in found if span.label in labels)
    sure = [span for span in new if (span.score or 0) >= SURE]
    unknown = [token for span in new if span not in sure for token in range(span.start, span.end)]
    return Sentence(sentence.tokens, outside_in(sentence.spans + sure), unknown=unknown)


def relabelled(documents: Iterable[Document], label_for: Callable[[str], str | None]) -> list[Document]:
    """Entities for which `label_for` gives None are dropped."""

    def spans(sentence: Sentence) -> list[Span]:
        return [span._replace(label=label) for span in sentence.spans if (label := label_for(span.label))]

    return [replace(each, sentences=[s.with_spans(spans(s)) for s in each.sentences]) for each in documents]


def shuffled(documents: Sequence[Document]) -> list[Document]:
    return random.Random(0).sample(documents, len(documents))


def write(documents: Iterable[Document], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with gzip.open(path, "wt", compresslevel=6, encoding="utf-8") as file:
        file.writelines(f"-DOCSTART-\tO\n\n{conll_text(document)}" for document in documents)
