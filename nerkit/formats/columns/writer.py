"""Documents as CoNLL: a row for each token, with a column of tags for each layer."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from nerkit.arrays import ranges, starts_of
from nerkit.crf.found import Found
from nerkit.documents import Document, Sentence, Task, layers, sentences_of
from nerkit.formats.columns.blocks import Block, ColumnFile
from nerkit.formats.columns.dialect import DOCSTART
from nerkit.formats.columns.table import ALL_LABELS
from nerkit.formats.columns.tags import are_layers
from nerkit.schemes import OUTSIDE, UNKNOWN, encode
from nerkit.text.tokens import Tokens
from nerkit.text.words import gathered, strings

_BREAKS_ROW = re.compile("[\t\n\r]")


def tag_columns(sentence: Sentence, task: Task, depth: int = 1, scheme: str = "bio") -> list[list[str]]:
    """A sentence's tags in `depth` columns, outermost first, without spans that are deeper or cross."""
    length, spans = len(sentence.tokens), sentence.spans
    if task == "tokens":
        tags = [UNKNOWN] * length
        for start, end, label, _, _ in spans:
            tags[start:end] = [label] * (end - start)
        return [tags]
    columns = [encode(layer, length, scheme) for layer in layers(spans)[0][:depth]] if spans else []
    while len(columns) < depth:
        columns.append([OUTSIDE] * length)
    for token in sentence.unknown:
        if columns[0][token] == OUTSIDE:
            for column in columns:
                column[token] = UNKNOWN
    return columns


def _rows(columns: Sequence[Sequence[str]], separator: str = "\t") -> str:
    """The lines of these columns. Filling slices of one list is much faster than joining each row."""
    step = 2 * len(columns)
    pieces = ([separator] * (step - 1) + ["\n"]) * len(columns[0])
    for index, cells in enumerate(columns):
        pieces[2 * index :: step] = cells
    return "".join(pieces)


def conll_sentences(
    document: Document, task: Task = "entities", depth: int = 1, scheme: str = "bio"
) -> Iterator[str]:
    """Each sentence's tokens, with their extra columns and tags, and a blank line."""
    for sentence in document.sentences:
        tokens, letters = sentence.tokens, "".join(sentence.tokens)
        if "\t" in letters or "\n" in letters or "\r" in letters:
            tokens = list(map(as_cell, tokens))
        yield _rows([tokens, *sentence.columns, *tag_columns(sentence, task, depth, scheme)]) + "\n"


def conll_text(document: Document, task: Task = "entities", depth: int = 1, scheme: str = "bio") -> str:
    return "".join(conll_sentences(document, task, depth, scheme))


def as_conll(tokens: Tokens, found: Found, task: Task = "entities", depth: int = 1) -> list[str]:
    """`conll_text` for each text, gathered from its code points and from a table of what can follow them."""
    labels = list(dict.fromkeys(found.labels.tolist()))
    untagged, *prefixes = (UNKNOWN, "", "") if task == "tokens" else (OUTSIDE, "B-", "I-")
    tags = [untagged, *(prefix + label for label in labels for prefix in prefixes)]
    cells = [f"\t{tag}\n\n" for tag in tags]  # most end before one or both of their line ends
    cell_sizes = np.array(list(map(len, cells)))

    number_of = {label: 1 + 2 * number for number, label in enumerate(labels)}
    beginnings = np.fromiter(map(number_of.__getitem__, found.labels), np.intp, len(found))
    sizes, depths = found.ends - found.starts, found.depths()
    chosen = np.zeros((len(tokens.starts), depth), np.intp)
    chosen[ranges(found.starts, sizes), depths.repeat(sizes)] = beginnings.repeat(sizes) + 1
    chosen[found.starts, depths] = beginnings

    starts = np.column_stack([tokens.starts, (len(tokens.joined) + starts_of(cell_sizes))[chosen]])
    sizes = np.column_stack([tokens.ends - tokens.starts, (cell_sizes - 2)[chosen]])
    sizes[:, -1] += 1
    sizes[tokens.edges[1:] - 1, -1] += 1
    text = gathered("".join([tokens.joined, *cells]), starts.ravel(), sizes.ravel())
    edges = np.append(0, sizes.cumsum())[tokens.bounds * (1 + depth)]
    return strings(text, edges[:-1], edges[1:])


def with_predictions(
    file: ColumnFile, blocks: Iterable[Block], predicted: Document, task: Task, depth: int
) -> Iterator[str]:
    """Every line of these blocks, with the predicted tags added to the rows and their name to a header."""
    sentences = iter(predicted.sentences)
    for block in blocks:
        tags = tag_columns(next(sentences), task, depth) if block.rows else []
        text = _rows([block.texts, *tags], file.separator) + block.rest
        if file.header and file.header in text:
            names = file.separator.join([file.header, "pred", *(f"pred{n + 1}" for n in range(1, depth))])
            text = "\n".join(names if line == file.header else line for line in text.split("\n"))
        yield text


def conll_file(
    documents: Sequence[Document], task: Task = "entities", scheme: str = "bio", marked: bool = False
) -> Iterator[str]:
    """A file that reads back the same. It has markers if a document has several sentences, or if `marked`."""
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


def as_cell(text: str) -> str:
    return _BREAKS_ROW.sub(" ", text)


def layers_comment(depth: int, extra_columns: int = 0) -> str:
    """The line that makes readers take the tag columns as layers, however few entities they hold."""
    numbers = range(2 + extra_columns, 2 + extra_columns + depth)
    return f"# layers = {' '.join(map(str, numbers))}\n" if depth > 1 else ""


def _declaration(labels: frozenset[str] | None) -> str:
    if labels is None:
        return ALL_LABELS
    if any(" " in label for label in labels):
        return ", ".join(sorted(labels)) + "," * (len(labels) == 1)
    return " ".join(sorted(labels))
