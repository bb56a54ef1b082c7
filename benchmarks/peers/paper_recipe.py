"""Time a plain torch BiLSTM-CNN-CRF on pytorch-crf, with the sizes and optimiser of Ma & Hovy (2016).

python benchmarks/peers/paper_recipe.py TRAIN SENTENCES

It trains on that many random sentences, and prints the seconds that a whole epoch takes at that rate.
Word vectors start random, which does not change the time.
"""

import os
import random
import sys
import time
from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from torchcrf import CRF

from nerkit.documents import Sentence, sentences_of
from nerkit.formats.reading import read_corpus
from nerkit.schemes import encode

BATCH = 10


class Batch(NamedTuple):
    words: Tensor  # [token, sentence]
    characters: Tensor  # [token, sentence, character]
    tags: Tensor  # [token, sentence]


class Network(nn.Module):
    def __init__(self, words: int, characters: int, tags: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words + 1, 100, padding_idx=0)
        self.characters = nn.Embedding(characters + 1, 30, padding_idx=0)
        self.cnn = nn.Conv1d(30, 30, kernel_size=3, padding=1)
        self.dropout = nn.Dropout(0.5)
        self.lstm = nn.LSTM(130, 200, bidirectional=True)
        self.emissions = nn.Linear(400, tags + 1)
        self.crf = CRF(tags + 1)

    def forward(self, batch: Batch) -> Tensor:
        """The loss."""
        mask = batch.words > 0
        characters = self.dropout(self.characters(batch.characters.flatten(0, 1)))
        spelling = self.cnn(characters.transpose(1, 2)).amax(dim=2).unflatten(0, mask.shape)
        inputs = self.dropout(torch.cat([self.words(batch.words), spelling], dim=2))
        states, _ = self.lstm(pack_padded_sequence(inputs, mask.sum(dim=0), enforce_sorted=False))
        emissions = self.emissions(self.dropout(pad_packed_sequence(states)[0]))
        return -self.crf(emissions, batch.tags, mask, reduction="mean")


def numbered(items: Iterable[str]) -> dict[str, int]:
    """Numbers start from 1, since 0 pads."""
    return {item: number for number, item in enumerate(sorted(set(items)), 1)}


def tags_of(sentence: Sentence) -> list[str]:
    return encode(sentence.spans, len(sentence.tokens), "bioes")


def padded(rows: Iterable[Iterable[str]], numbers: dict[str, int]) -> Tensor:
    return pad_sequence([torch.tensor([numbers[item] for item in row]) for row in rows])


def epoch_seconds(sentences: list[Sentence], timed: int) -> float:
    words = numbered(token for sentence in sentences for token in sentence.tokens)
    characters = numbered("".join(words))
    tags = numbered(tag for sentence in sentences for tag in tags_of(sentence))

    def as_batch(group: list[Sentence]) -> Batch:
        rows = [sentence.tokens for sentence in group]
        spelling = padded((token for row in rows for token in row), characters).T
        spelling = pad_sequence(list(spelling.split([len(row) for row in rows])))
        return Batch(padded(rows, words), spelling, padded(map(tags_of, group), tags))

    network = Network(len(words), len(characters), len(tags))
    optimiser = torch.optim.SGD(network.parameters(), lr=0.015, momentum=0.9)

    def step(batch: Batch) -> None:
        optimiser.zero_grad()
        network(batch).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        optimiser.step()

    sample = random.Random(0).sample(sentences, min(timed, len(sentences)))
    batches = [as_batch(sample[start : start + BATCH]) for start in range(0, len(sample), BATCH)]
    step(batches[0])  # the first step allocates
    started = time.perf_counter()
    for batch in batches:
        step(batch)
    return (time.perf_counter() - started) * len(sentences) / len(sample)


if __name__ == "__main__":
    torch.set_num_threads(len(os.sched_getaffinity(0)))
    print(epoch_seconds(list(sentences_of(read_corpus(sys.argv[1]).documents)), int(sys.argv[2])))
