"""The BiLSTM-CNN of Ma & Hovy (2016), with a memory of the document, up to the CRF's emissions."""

import torch
from torch import Tensor, nn

from nerkit.documents import Document, Sentence
from nerkit.models.bilstm.features.spelling import ALPHABET
from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.network.feed import Feed, Feeder
from nerkit.models.bilstm.network.layers import (
    Dropout,
    GridLSTM,
    TokenLinear,
    dropout_mask,
    group_sums,
    token_linear,
)
from nerkit.models.bilstm.network.loss import CRFLoss
from nerkit.text.batch import Batch

_SLOT, _TOPIC = 32, 8  # the widths of what the memory holds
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
        self.context = ContextMixer(context_width, self.words.width, settings.feature_dropout)
        self.lstm = GridLSTM(self.words.width, settings.hidden, settings.weight_dropout)
        emissions = model.layers * len(model.tagset)
        self.output = TagScorer(2 * settings.hidden, model)
        self.memory = Memory(2 * settings.hidden, emissions) if settings.memory else None
        vectors = model.featurizer.vectors
        self.cloze = TokenLinear(2 * settings.hidden, vectors[0].table.shape[1]) if vectors else None
        self.crf = CRFLoss(model.tagset, model.layers, settings.crf)

    def forward(self, feed: Feed) -> Tensor:
        """[tokens, layers * tags]: the emissions."""
        return self.emissions(self.states(feed), feed)

    def states(self, feed: Feed) -> Tensor:
        words = self.words(self.table(feed.word_rows).flatten(1), feed.word_vectors, feed.characters)
        context = self.table(feed.context_rows).flatten(1)
        inputs = self.context(words.index_select(0, feed.words), context, feed.context_vectors)
        inputs = self._dropped(inputs, feed.sentences, self.settings.input_dropout)
        return self._dropped(self.lstm(inputs, feed.grid, feed.cells), feed.sentences, self.settings.dropout)

    def emissions(self, states: Tensor, feed: Feed) -> Tensor:
        if self.memory is None:
            return self.output(states).float()
        return self.memory(self.output(states), self.memory.write(states), **feed.memory)

    def side_loss(self, states: Tensor, feed: Feed) -> Tensor | float:
        """How badly the states on both sides of a word predict its vector. This teaches them context."""
        if self.cloze is None:
            return 0.0
        before, after = states.chunk(2, dim=1)
        predicted = self.cloze(torch.cat([before[:-2], after[2:]], dim=1))
        vectors = feed.word_vectors[:, : self.cloze.out_features].index_select(0, feed.words[1:-1])
        errors = (predicted - vectors).square().mean(dim=1)
        return self.settings.side_loss * (errors * (feed.sentences[:-2] == feed.sentences[2:])).sum()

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
        self.drop = Dropout(settings.feature_dropout)
        self.project = nn.Linear(width, self.width) if settings.input_width else nn.Identity()

    def forward(self, embeddings: Tensor, vectors: Tensor, characters: Tensor) -> Tensor:
        spelling = [self.cnn(characters)] if self.cnn else []
        return self.project(self.drop(torch.cat([embeddings, vectors, *spelling], dim=1)))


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


class TagScorer(nn.Module):
    """A linear layer in which tags share weights by prefix and by label, and so need fewer examples."""

    made_of: Tensor

    def __init__(self, width: int, model: Model) -> None:
        super().__init__()
        names, made_of = model.tagset.parts()
        self.register_buffer("made_of", torch.from_numpy(made_of), persistent=False)
        self.parts = nn.Parameter(torch.randn(model.layers, len(names), width + 1) * 0.01)

    def folded(self) -> tuple[Tensor, Tensor]:
        """The weight and the bias of the same layer as a plain one."""
        rows = (self.made_of @ self.parts).flatten(0, 1)
        return rows[:, :-1], rows[:, -1]

    def forward(self, states: Tensor) -> Tensor:
        return token_linear(states, *self.folded())


class Memory(nn.Module):
    """Corrects a token's emissions by the topic of its passage, and by how its word is used there."""

    def __init__(self, width: int, emissions: int) -> None:
        super().__init__()
        self.write = TokenLinear(width, 2 * _SLOT + _TOPIC)
        self.topic = TokenLinear(_TOPIC, _SLOT, bias=False)
        self.correct = TokenLinear(_SLOT, emissions)

    def forward(
        self,
        emissions: Tensor,
        written: Tensor,
        groups: Tensor,
        others: Tensor,
        passages: Tensor,
        sizes: Tensor,
    ) -> Tensor:
        """Each token writes a vector for itself, for the `others` of its group, and for its whole passage."""
        own, shared, topic = written.float().split([_SLOT, _SLOT, _TOPIC], dim=1)
        recalled = (group_sums(shared, groups) - shared) / others.clamp(min=1)
        topic = group_sums(topic, passages) / (sizes + 10)  # a few words say little about a topic
        return emissions.float() + self.correct((own + recalled + self.topic(topic)).relu())


def example_feed(model: Model) -> Feed:
    """A feed of the right widths for a model."""
    sentence = Sentence(list("aba"), columns=[list("aba")] * len(model.extra_columns))
    return Feeder(model.featurizer, Batch.of([Document([sentence])]))[:]
