"""Whole corpora as files that read back to the same documents."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

from nerkit.documents import Document, Task, layers, sentences_of
from nerkit.errors import Problem
from nerkit.formats.columns.dialect import DOCSTART
from nerkit.formats.columns.table import ALL_LABELS
from nerkit.formats.columns.tags import are_layers
from nerkit.formats.writing import as_cell, conll_text, jsonl_line, layers_comment
from nerkit.schemes import OUTSIDE
from nerkit.text.offsets import with_text


def conll_file(
    documents: Sequence[Document], task: Task = "entities", scheme: str = "bio", marked: bool = False
) -> Iterator[str]:
    """Documents get markers if some have several sentences, or if `marked` asks for them."""
    documents = [document for document in documents if document.sentences]
    nested = [layers(sentence.spans)[0] for sentence in sentences_of(documents)]
    depth = max([1, *map(len, nested)])
    extras = len(documents[0].sentences[0].columns) if documents else 0
    columns = [[spans[level] if level < len(spans) else [] for spans in nested] for level in range(depth)]
    if not all(are_layers(outer, inner) for outer, inner in pairwise(columns)):
        yield layers_comment(depth, extras)

    marked = marked or any(len(document.sentences) > 1 for document in documents)
    marker = "\t".join([DOCSTART, *["-X-"] * extras, *[OUTSIDE] * depth]) + "\n\n"
    annotates = None
    for document in documents:
        if document.annotates != annotates:
            annotates = document.annotates
            yield f"# annotates = {_declaration(annotates)}\n"
        yield marker * marked + conll_text(document, task, depth, scheme)


def _declaration(labels: frozenset[str] | None) -> str:
    if labels is None:
        return ALL_LABELS
    if any(" " in label for label in labels):
        return ", ".join(sorted(labels)) + "," * (len(labels) == 1)
    return " ".join(sorted(labels))


def merged_by_io(documents: Sequence[Document]) -> Iterator[Problem]:
    """The entities that IO tags cannot tell from the one before."""
    for document in documents:
        for sentence in document.sentences:
            for before, span in chain.from_iterable(map(pairwise, layers(sentence.spans)[0])):
                if (before.end, before.label) == (span.start, span.label):
                    message = f"IO tags join this {span.label} to the one before; BIO keeps them apart"
                    yield Problem("merged entities", message, document.source, sentence.line(span.start))


def jsonl_file(documents: Sequence[Document], task: Task = "entities") -> Iterator[str]:
    for document in map(with_text, documents):
        offsets, unknown = [], []
        for sentence in document.sentences:
            pairs = zip(sentence.offsets, sentence.tokens, strict=True)
            ranges = [(start, start + len(token)) for start, token in pairs]
            offsets.append(ranges)
            unknown += [ranges[token] for token in sentence.unknown]
        fields: dict[str, Any] = {"text": None, "entities": None}  # for the order of the keys
        if task != "entities":
            fields["task"] = task
        if document.annotates is not None:
            fields["annotates"] = sorted(document.annotates)
        if unknown:
            fields["unknown"] = unknown
        yield jsonl_line(document, {**fields, "token_offsets": offsets})


def vocabularies(documents: Sequence[Document]) -> dict[str, list[str]]:
    """The lines of a file each for words, characters and labels, with counts, commonest first."""
    words = Counter(chain.from_iterable(sentence.tokens for sentence in sentences_of(documents)))
    characters: Counter[str] = Counter()
    for word, count in words.items():
        for character in word:
            characters[character] += count
    labels = Counter(span.label for sentence in sentences_of(documents) for span in sentence.spans)
    return {
        name: [f"{as_cell(entry)}\t{count}\n" for entry, count in counts.most_common()]
        for name, counts in {"words": words, "characters": characters, "labels": labels}.items()
    }
