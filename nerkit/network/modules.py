"""The BiLSTM-CNN of Ma & Hovy (2016), with a memory of the document, up to the CRF's emissions."""

import torch
from torch import Tensor, nn

from nerkit.documents import Document, Sentence
from nerkit.features.batch import Batch
from nerkit.features.spelling import ALPHABET
from nerkit.model import Model
from nerkit.network.feed import Feed, Feeder
from nerkit.network.layers import Dropout, GridLSTM, TokenLinear, dropout_mask
from nerkit.network.loss import CRF

MEMORY_WIDTH = 32
_MASKS = 64  # of dropout in a batch; further sentences use them again


class Network(nn.Module):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self.settings = settings = model.settings
        self.example = feed = example_feed(model)
        rows, width = len(model.featurizer.vocabulary) + 1, settings.embedding_width
        self.table = nn.Embedding(rows, width, sparse=not settings.sgd)
        nn.init.normal_(self.table.weight, std=0.1)
        self.words = WordEncoder(feed.word_rows.shape[1] * width + feed.word_vectors.shape[1], model)
        context_width = feed.context_rows.shape[1] * width + feed.context_vectors.shape[1]
        self.context = ContextMixer(context_width, self.words.width, settings.vector_dropout)
        self.lstm = GridLSTM(self.words.width, settings.hidden)
        emissions = model.layers * len(model.tagset)
        self.output = TokenLinear(2 * settings.hidden, emissions)
        self.memory = Memory(2 * settings.hidden, emissions) if settings.memory else None
        self.crf = CRF(model.tagset, model.layers, settings.crf)

    def forward(self, feed: Feed) -> Tensor:
        """[tokens, layers * tags]: the emissions."""
        words = self.words(self.table(feed.word_rows).flatten(1), feed.word_vectors, feed.characters)
        context = self.table(feed.context_rows).flatten(1)
        inputs = self.context(words.index_select(0, feed.words), context, feed.context_vectors)
        inputs = self._dropped(inputs, feed.sentences, self.settings.input_dropout)
        states = self._dropped(
            self.lstm(inputs, feed.grid, feed.cells), feed.sentences, self.settings.dropout
        )
        if self.memory is None:
            return self.output(states).float()
        return self.memory(self.output(states), self.memory.notes(states), feed.groups, feed.others)

    def _dropped(self, values: Tensor, sentences: Tensor, rate: float) -> Tensor:
        """Locked dropout: a unit is off for a whole sentence, so its neighbours cannot fill it in."""
        if not self.training:
            return values
        return values * dropout_mask(_MASKS, values, rate).index_select(0, sentences % _MASKS)


class WordEncoder(nn.Module):
    """Everything that depends on a word alone, so that it runs once for each distinct word."""

    def __init__(self, width: int, model: Model) -> None:
        super().__init__()
        settings = model.settings
        self.cnn = None
        if settings.cnn and not model.featurizer.by_character:
            self.cnn = CharacterCNN(settings.character_width, settings.filters)
            width += settings.filters
        self.width = settings.input_width or width
        self.drop_learnt = Dropout(settings.input_dropout if settings.input_width else 0)
        self.drop_vectors = Dropout(settings.vector_dropout)
        self.project = nn.Linear(width, self.width) if settings.input_width else nn.Identity()

    def forward(self, embeddings: Tensor, vectors: Tensor, characters: Tensor) -> Tensor:
        learnt = torch.cat([embeddings, self.cnn(characters)], dim=1) if self.cnn else embeddings
        return self.project(torch.cat([self.drop_learnt(learnt), self.drop_vectors(vectors)], dim=1))


class CharacterCNN(nn.Module):
    def __init__(self, width: int, filters: int) -> None:
        super().__init__()
        self.embed = nn.Embedding(ALPHABET, width)
        nn.init.normal_(self.embed.weight, std=0.5)
        self.filters = nn.Linear(3 * width, filters)

    def forward(self, characters: Tensor) -> Tensor:
        """[words, characters] to [words, filters]. As one matrix product, it beats Conv1d on a CPU."""
        embedded = self.embed(characters.T)
        return self.filters(torch.cat([embedded[:-2], embedded[1:-1], embedded[2:]], dim=2)).amax(dim=0)


class ContextMixer(nn.Module):
    """Adds what depends on a token's place. The result lies in [-1, 1], so the runtime can use bytes."""

    def __init__(self, context_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.drop = Dropout(dropout)
        self.project = TokenLinear(context_width, width, bias=False) if context_width else None

    def forward(self, words: Tensor, embeddings: Tensor, vectors: Tensor) -> Tensor:
        if self.project is not None:
            words = words + self.project(self.drop(torch.cat([embeddings, vectors], dim=1)))
        return words.tanh()


class Memory(nn.Module):
    """Corrects a token's emissions by how its word is used elsewhere in the document."""

    def __init__(self, width: int, emissions: int) -> None:
        super().__init__()
        self.notes = TokenLinear(width, 2 * MEMORY_WIDTH)
        self.correct = TokenLinear(MEMORY_WIDTH, emissions)

    def forward(self, emissions: Tensor, notes: Tensor, groups: Tensor, others: Tensor) -> Tensor:
        """Each token writes a note for itself and one for the `others` of its group, and reads their mean."""
        own, shared = notes.float().split(MEMORY_WIDTH, dim=1)
        sums = torch.zeros_like(shared).scatter_add(0, groups[:, None].expand_as(shared), shared)
        recalled = (sums.index_select(0, groups) - shared) / others.clamp(min=1)
        return emissions.float() + self.correct((own + recalled).relu())


def example_feed(model: Model) -> Feed:
    """A feed of the right widths for a model."""
    sentence = Sentence(list("aba"), columns=[list("aba")] * len(model.extra_columns))
    return Feeder(model.featurizer, Batch.of([Document([sentence])]))[:]
