"""An untrained model for some data: its tags, its features and its vocabulary."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from nerkit.arrays import Array
from nerkit.config import Settings
from nerkit.crf.tagset import TagSet
from nerkit.errors import NerkitError
from nerkit.models.bilstm.features.featurizer import Featurizer
from nerkit.models.bilstm.features.keys import Spellings
from nerkit.models.bilstm.model import Model
from nerkit.text.batch import Batch, chunks
from nerkit.training.data import Data
from nerkit.training.events import Listener
from nerkit.training.pretrained import load_lexicon, load_vectors

_MOST_TAGS = 2000
_DEEPEST = 8


def new_model(
    data: Data,
    settings: Settings,
    vectors: Sequence[str | Path],
    lexicons: Sequence[str | Path],
    encoding: str,
    tell: Listener,
) -> Model:
    by_character = data.tokenizer.unit == "character"
    if lexicons and not by_character:
        raise NerkitError("--lexicon is for text that is read by character, such as Chinese; try --rules")
    tagset = tagset_for(data, data.labels)
    batch = Batch.of(data.train)
    words, uses = Spellings(batch.words), np.bincount(batch.tokens)
    tables = []
    for source in vectors:
        tables.append(load_vectors(source, words, settings, encoding))
        covered = tables[-1].covers(words)
        shares = f"{covered.mean():.1%} of the words and {uses[covered].sum() / uses.sum():.1%} of the tokens"
        tell(f"{source}: {len(tables[-1].table) - 1:,} vectors; {shares} have one of their own.")
    lexicon = load_lexicon(lexicons, tables, encoding) if by_character else None
    featurizer = Featurizer(by_character, settings.shapes, tuple(tables), lexicon)
    return Model(settings, data.tokenizer, featurizer, tagset, data.depth, data.extra_columns)


def tagset_for(data: Data, labels: Sequence[str]) -> TagSet:
    for_tokens = "BIES" if data.tokenizer.unit == "character" else "S"
    tagset = TagSet(labels, "OBIES" if data.task == "entities" else for_tokens)
    if len(tagset) > _MOST_TAGS:
        raise NerkitError(f"{len(labels):,} labels are too many; is the right column read? See --tag-column")
    if data.depth > _DEEPEST:
        raise NerkitError(f"entities nest {data.depth} deep, and a model can have {_DEEPEST} layers at most")
    return tagset


def with_vocabulary(model: Model, data: Data) -> tuple[Model, Array]:
    """The model with a row for each key in the data, and how often the data uses each row."""
    featurizer, word_keys, context_keys = model.featurizer, [], []
    for chunk in chunks(data.train + data.taught.documents):
        batch = Batch.of(chunk)
        word_keys.append(featurizer.word_keys(Spellings(batch.words))[batch.tokens].ravel())
        context_keys.append(featurizer.context(batch)[0].ravel())
    least = model.settings.min_count
    # A bigram or a match that is seen once, and so by two characters, is not worth a row.
    for keys, needed in [(word_keys, least), (context_keys, max(least, 3))]:
        distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
        featurizer = replace(featurizer, vocabulary=featurizer.vocabulary.grown(distinct[counts >= needed]))
    rows = featurizer.vocabulary[np.concatenate(word_keys + context_keys)]
    uses = np.bincount(rows, minlength=len(featurizer.vocabulary) + 1).astype(float)
    inherited = slice(1, len(model.featurizer.vocabulary) + 1)
    uses[inherited] += model.settings.word_dropout  # those rows are not rare
    return replace(model, featurizer=featurizer), uses
