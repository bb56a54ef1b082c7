"""What a new model takes from outside its corpus: word vectors, subword tables and word lists."""

import json
import math
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from nerkit.arrays import Array
from nerkit.config import Settings
from nerkit.errors import NerkitError
from nerkit.formats.lines import TextFile
from nerkit.formats.vector_files import Block, vector_blocks
from nerkit.models.bilstm.features.keys import Index, Spellings, hashed
from nerkit.models.bilstm.features.lexicon import LONGEST_WORD, Lexicon
from nerkit.models.bilstm.features.vectors import Compressor, SubwordVectors, Vectors, WordVectors

_PCA_SAMPLE = 40_000
_EMBEDDINGS = re.compile(r"(embeddings|(word_embeddings|tok_embeddings|embed_tokens|wte|shared)\.weight)$")


def load_vectors(source: str | Path, corpus: Spellings, settings: Settings, encoding: str) -> Vectors:
    if str(source).startswith("hf:"):
        return _hub_vectors(str(source).removeprefix("hf:"), settings.vector_width)
    return _word_vectors(vector_blocks(Path(source), encoding), corpus, settings)


def _word_vectors(blocks: Iterator[Block], corpus: Spellings, settings: Settings) -> WordVectors:
    """The top of a file, where the common words are, and whatever the corpus uses from further down."""
    first: list[Block] = []
    while sum(len(words) for words, _ in first) < _PCA_SAMPLE and (block := next(blocks, None)):
        first.append(block)
    if not first:
        raise NerkitError("there are no vectors in this file")
    compressed = Compressor(np.vstack([vectors for _, vectors in first]), settings.vector_width)
    wanted = hashed(np.vstack([corpus.codes, corpus.lower]))
    in_corpus = Index.of(wanted, np.ones(len(wanted)))
    # Some tables give one vector to many spellings. Each distinct vector is kept once, after a row of zeros.
    row_of = {bytes(compressed.projection.shape[1]): 0}
    keys, lower_keys, rows = [], [], []
    for words, vectors in chain(first, blocks):
        spellings = Spellings(words)
        exact = hashed(spellings.codes)
        kept = (np.arange(len(words)) < settings.max_vectors - len(row_of) + 1) | (in_corpus[exact] > 0)
        keys.append(exact[kept])
        lower_keys.append(hashed(spellings.lower[kept]))
        rows += [row_of.setdefault(vector.tobytes(), len(row_of)) for vector in compressed(vectors[kept])]
    table = np.frombuffer(b"".join(row_of), np.int8).reshape(len(row_of), -1)
    return WordVectors(
        _case_index(np.concatenate(keys), np.concatenate(lower_keys), np.array(rows, int)), table
    )


def _case_index(keys: Array, lower_keys: Array, rows: Array) -> Index:
    """Every word under its lower-case form, and as spelt only where that gives another row."""
    index = Index.of(np.append(keys, lower_keys), np.append(rows, rows))
    needed = index[keys] != index[lower_keys]
    distinct = np.append(keys[needed], lower_keys)
    return Index.of(distinct, index[distinct])


def _hub_vectors(name: str, width: int) -> SubwordVectors:
    tokenizer, weights = (_model_file(name, file) for file in ("tokenizer.json", "model.safetensors"))
    try:
        with safe_open(weights, "pt") as tensors:
            found = list(filter(_EMBEDDINGS.search, tensors.keys()))
            if not found:
                raise NerkitError("this model has no table of subword embeddings", f"hf:{name}")
            embeddings = tensors.get_tensor(found[0]).float().numpy()
    except SafetensorError as error:
        raise NerkitError(f"cannot read these weights: {error}", weights) from None
    try:
        return subword_vectors(tokenizer.read_bytes(), embeddings, width)
    except (ValueError, LookupError, TypeError):
        raise NerkitError("this is not a Hugging Face tokenizer", tokenizer) from None


def subword_vectors(tokenizer: str | bytes, embeddings: Array, width: int) -> SubwordVectors:
    """`tokenizer` is the content of a tokenizer.json."""
    table = Compressor(embeddings[:_PCA_SAMPLE], width)(embeddings)
    deflated = np.frombuffer(zlib.compress(_as_after_a_space(json.loads(tokenizer))), np.uint8)
    return SubwordVectors(deflated, np.vstack([table, np.zeros_like(table[:1])]))


def _as_after_a_space(tokenizer: dict[str, Any]) -> bytes:
    """A byte-level tokeniser, such as RoBERTa's, knows a word by the space before it."""
    if tokenizer["model"].get("byte_level") or "ByteLevel" in str(tokenizer["pre_tokenizer"]):
        steps = filter(None, [tokenizer["normalizer"], {"type": "Prepend", "prepend": " "}])
        tokenizer["normalizer"] = {"type": "Sequence", "normalizers": list(steps)}
    return json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":")).encode()


def _model_file(name: str, file: str) -> Path:
    if Path(name).is_dir():
        return Path(name, file)
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, file))
    except Exception as error:  # the client's errors have no common base
        cause = type(error).__name__
        raise NerkitError(
            f"cannot fetch {file} ({cause}); check the name and the connection", f"hf:{name}"
        ) from None


def load_lexicon(paths: Iterable[str | Path], vectors: Sequence[Vectors], encoding: str) -> Lexicon | None:
    """The words of the lists, with their classes, and the words of the vector files, as one class."""
    keys, classes = [], []
    for path in paths:
        entries = [
            line.split() for batch in TextFile(path, encoding).rows() for line in batch if line.strip()
        ]
        usable = list(compress(entries, (2 <= len(entry[0]) <= LONGEST_WORD for entry in entries)))
        if not usable:
            raise NerkitError(f"there is no word of 2 to {LONGEST_WORD} characters in this list", path)
        keys.append(hashed(Spellings([entry[0] for entry in usable]).lower))
        classes.append(np.array([_word_class(entry[1:]) for entry in usable]))
    for table in vectors:
        if isinstance(table, WordVectors):
            keys.append(table.index.keys)
            classes.append(np.ones(len(table.index), int))
    return Lexicon(Index.of(np.concatenate(keys), np.concatenate(classes))) if keys else None


def _word_class(fields: list[str]) -> int:
    """A number from 2 up for what follows a word: its part of speech and the size of its frequency."""
    parts = [str(int(math.log10(int(field) + 1))) if field.isdecimal() else field for field in fields[:2]]
    return 2 + zlib.crc32(" ".join(parts).encode()) % 2**24
