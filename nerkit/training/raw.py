"""The raw text of `--unlabelled`: a sample within a budget, without any sentence that people labelled."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import numpy as np

from nerkit.corpus.file_names import files_in, part_named
from nerkit.corpus.splits import wording
from nerkit.documents import Document, Sentence, sentences_of
from nerkit.errors import NerkitError
from nerkit.formats.folders import walk
from nerkit.formats.options import ReadOptions
from nerkit.formats.reading import read_corpus, read_stream
from nerkit.text.batch import passages, token_count
from nerkit.text.characters import by_character
from nerkit.text.tokenizer import Tokenizer
from nerkit.training.data import Data
from nerkit.training.events import Listener

BUDGET = 300_000  # tokens
_CHARACTERS = 8 * BUDGET  # enough to fill it in any language
# A long text is sampled by pieces, which end with a line or a sentence where they can.
_PIECE = re.compile(r".{1,5000}(?:\Z|\n\n|[.!?]\s|[。！？])|.{1,5000}(?:\s|\Z)|.{1,5000}", re.DOTALL)
_MANY_FILES = 10
_DISTINCTIVE = 20  # letters and digits; a shorter sentence may well be a part of another


def read_raw(
    paths: Sequence[str | Path],
    data: Data,
    labelled: Sequence[str | Path],
    options: ReadOptions,
    tell: Listener,
) -> list[Document]:
    """Documents split as `data` is. Any labels that the files have are not read."""
    if data.extra_columns:
        raise NerkitError("raw text has no extra columns; leave out --unlabelled or --extra-column")
    contents, is_all = _sample(_contents(paths, ReadOptions(options.encoding), tell))
    documents = _distinct(_split(contents, data.tokenizer), data.sentences)
    folders = (Path(path) for path in labelled if Path(path).is_dir())
    tests = [path for folder in folders for path in files_in(folder) if part_named(path) == "test"]
    scored = [*data.dev, *(document for path in tests for document in read_corpus(path, options).documents)]
    documents = _without(documents, list(map(wording, sentences_of(scored))))
    sizes = accumulate(map(token_count, documents))
    kept = [document for document, size in zip(documents, sizes, strict=True) if size <= BUDGET]
    if not kept:
        raise NerkitError("there is no text here but that of the labelled files; give other text", paths[0])
    lengths = [len(sentence.tokens) for sentence in sentences_of(kept)]
    taken = "all that is new" if is_all and kept == documents else "a random sample"
    tell(f"Raw text: {len(lengths):,} sentences and {sum(lengths):,} tokens, which is {taken}.")
    return kept


def _contents(paths: Sequence[str | Path], options: ReadOptions, tell: Listener) -> Iterator[str | Document]:
    files, skipped = walk(paths)
    # A file that is named outright is wanted, but a folder may hold more than was meant.
    scored = [path for path in files if path not in paths and part_named(path) in ("dev", "test")]
    if skipped or scored:
        tell(f"Passed over {len(skipped) + len(scored):,} files: hidden, not text, or for dev or test.")
    for path in (path for path in files if path not in scored):
        if (stream := read_stream(path, options)).reading and len(files) < _MANY_FILES:
            tell(f"{path}: {stream.reading}")
        for batch in stream.batches:
            for content, *_ in batch:
                if isinstance(content, str):
                    yield from _PIECE.findall(content)
                else:
                    yield from (Document(passage) for passage in passages(content.sentences))


def _sample(contents: Iterable[str | Document]) -> tuple[list[str | Document], bool]:
    """Those with the lowest hashes, in that order: a random sample in flat memory. And whether it is all."""
    kept: dict[int, tuple[str | Document, int]] = {}
    limit, size = 2**32, 0
    for content in contents:
        text = content if isinstance(content, str) else " ".join(map(wording, content.sentences))
        if (key := zlib.crc32(text.encode(errors="replace"))) < limit and key not in kept:
            kept[key], size = (content, len(text)), size + len(text)
        if size > 2 * _CHARACTERS:
            limit //= 2
            kept = {key: each for key, each in kept.items() if key < limit}
            size = sum(length for _, length in kept.values())
    return [kept[key][0] for key in sorted(kept)], limit == 2**32


def _split(contents: list[str | Document], tokenizer: Tokenizer) -> Iterator[Document]:
    texts = iter(tokenizer.split([content for content in contents if isinstance(content, str)]))
    for content in contents:
        document = next(texts) if isinstance(content, str) else content
        if tokenizer.unit == "character":
            document = by_character(document, tokenizer.spaces)
        yield Document([Sentence(sentence.tokens) for sentence in document.sentences])


def _distinct(documents: Iterable[Document], labelled: list[Sentence]) -> list[Document]:
    seen = {"", *map(wording, labelled)}

    def is_new(sentence: Sentence) -> bool:
        before = len(seen)
        seen.add(wording(sentence))
        return len(seen) > before

    return [replace(each, sentences=list(filter(is_new, each.sentences))) for each in documents]


def _without(documents: list[Document], banned: list[str]) -> list[Document]:
    """Less each sentence that overlaps a banned one, wherever the two were cut."""
    own, short = list(map(wording, sentences_of(documents))), set(banned)
    whole, ends = "".join(own), np.cumsum(list(map(len, own)))
    is_kept = np.array([each not in short for each in own], bool)
    for text in (text for text in banned if len(text) >= _DISTINCTIVE):
        start = whole.find(text)
        while start >= 0:
            first, last = ends.searchsorted([start, start + len(text) - 1], "right")
            is_kept[first : last + 1] = False
            start = whole.find(text, start + 1)
    answers = iter(is_kept)
    remaining = ([sentence for sentence in each.sentences if next(answers)] for each in documents)
    return [Document(sentences) for sentences in remaining if sentences]
