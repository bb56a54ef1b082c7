"""An epoch's training steps: shuffled, varied, and with a mask of the tags that agree with the data."""

import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, pairwise, product
from math import ceil
from typing import NamedTuple

import numpy as np

from nerkit.arrays import Array, starts_of
from nerkit.crf.tagset import ANY, OUT, TagSet
from nerkit.documents import Document, layers, sentences_of
from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.network.feed import Feed, Feeder
from nerkit.text.batch import Batch, passages
from nerkit.training.augment import Augmenter
from nerkit.training.data import Data

_SHARD_TOKENS = 60_000  # features are worked out for this many at once


class Step(NamedTuple):
    feed: Feed
    lengths: Array
    tags: Array  # [layers, tokens]
    known: Array  # [layers, tokens, tags]
    done: float  # the share of the epoch that is over after this step
    epoch: int = 0


class Examples:
    def __init__(self, data: Data, model: Model, counts: Array) -> None:
        """`counts` says how often the data holds each row of the vocabulary."""
        self._model = model
        limit = max(model.settings.batch_tokens, 300) if model.settings.memory else 0
        self._pools = [(_passages(pool.documents, limit), pool.share) for pool in data.pools]
        self._augment = Augmenter(chain.from_iterable(pool.documents for pool in data.pools), model.settings)
        self._hidden = model.settings.word_dropout / (model.settings.word_dropout + counts.clip(1e-9))
        self.tokens = data.epoch_tokens
        self._shards = min(-(-self.tokens // _SHARD_TOKENS), len(self._epoch(0)))

    def steps(self, first_epoch: int) -> Iterator[Step]:
        """The rest of the run. A second core prepares each shard while the one before is learnt."""
        shards = product(range(first_epoch, self._model.settings.epochs), range(self._shards))
        with ThreadPoolExecutor(1) as pool:
            coming = (pool.submit(self._shard, *shard) for shard in shards)
            for shard, _ in pairwise(chain(coming, [None])):
                yield from shard.result() if shard else ()

    def _epoch(self, epoch: int) -> list[Document]:
        """Its share of each pool, shuffled."""
        rng = random.Random(f"{self._model.settings.seed} {epoch}")
        drawn = [each for pool, share in self._pools for each in rng.sample(pool, ceil(share * len(pool)))]
        rng.shuffle(drawn)
        return drawn

    def _shard(self, epoch: int, number: int) -> list[Step]:
        """Its randomness comes from its place alone, so a resumed run repeats an unbroken one."""
        seed = self._model.settings.seed
        rng = random.Random(f"{seed} {epoch} {number}")
        documents = [
            varied
            for each in self._epoch(epoch)[number :: self._shards]
            for varied in self._augment(each, rng)
        ]
        rng.shuffle(documents)
        steps = self._steps(documents, np.random.default_rng(rng.getrandbits(64)))
        return [step._replace(epoch=epoch, done=(number + step.done) / self._shards) for step in steps]

    def _steps(self, documents: list[Document], noise: np.random.Generator) -> Iterator[Step]:
        batch = Batch.of(documents)
        feeder = Feeder(self._model.featurizer, batch)
        widths = np.array([vectors.width for vectors in self._model.featurizer.vectors], int)
        tags, known = targets(documents, batch.lengths, self._model.tagset, self._model.layers)
        for sentences in _batches(batch, self._model.settings.batch_tokens):
            feed, tokens = feeder[sentences], feeder.tokens(sentences)
            # Rare rows are often hidden, which teaches the model what to do with words that it never saw.
            for rows in (feed.word_rows.numpy(), feed.context_rows.numpy()):
                rows *= noise.random(rows.shape) >= self._hidden[rows]
            shown = noise.random((len(feed.word_rows), len(widths))) >= self._model.settings.hide_vectors
            feed.word_vectors.numpy()[:] *= shown.repeat(widths, axis=1)
            done = tokens.stop / len(batch.tokens)
            yield Step(feed, batch.lengths[sentences], tags[:, tokens], known[:, tokens], done)


def _passages(documents: Sequence[Document], limit: int) -> list[Document]:
    return [
        replace(each, sentences=passage) for each in documents for passage in passages(each.sentences, limit)
    ]


def _batches(batch: Batch, size: int) -> Iterator[slice]:
    """Runs of whole passages with about `size` tokens."""
    firsts = np.flatnonzero(np.diff(batch.passages, prepend=-1))
    count = max(round(len(batch.tokens) / size), 1)
    _, cuts = np.unique(starts_of(batch.lengths)[firsts] * count // len(batch.tokens), return_index=True)
    starts = firsts[cuts].tolist()
    return map(slice, starts, [*starts[1:], len(batch.lengths)])


def targets(documents: Sequence[Document], lengths: Array, tagset: TagSet, depth: int) -> tuple[Array, Array]:
    """For each layer, each token's tag if it is known, and the mask of tags that agree with the data."""
    starts, tokens = starts_of(lengths), int(lengths.sum())
    sentences = list(sentences_of(documents))
    nested = [layers(sentence.spans)[0] for sentence in sentences]
    unknown = [
        start + token for start, sentence in zip(starts, sentences, strict=True) for token in sentence.unknown
    ]
    for_o = {labels: tagset.unannotated(labels) for labels in {document.annotates for document in documents}}
    may_be = np.array([for_o[document.annotates] for document in documents for _ in document.sentences])
    may_be = may_be.repeat(lengths, axis=0)
    is_partial = may_be.sum(axis=1) > 1
    all_tags, all_known = [], []
    for layer in range(depth):
        spans = tagset.gather((found[layer] if layer < len(found) else () for found in nested), starts)
        tags = tagset.encode(spans, tokens)
        is_outside = tagset.prefix[tags] == OUT
        known = np.where(is_outside[:, None], may_be, tagset.agreeing_with(tags))
        is_open = np.zeros(tokens, bool)
        is_open[unknown] = True
        is_open[np.flatnonzero(is_open & ~is_outside & ("O" in tagset.prefixes))] = False
        known[is_open] = True
        all_tags.append(np.where(is_open | (is_outside & is_partial), ANY, tags))
        all_known.append(known)
    return np.array(all_tags), np.array(all_known)
