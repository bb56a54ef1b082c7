"""Starting from a trained model: choosing one, and setting up a model and its data to go on from it."""

from dataclasses import replace
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np

from nerkit.config import NETWORK_SETTINGS, Settings
from nerkit.documents import Document, Sentence
from nerkit.errors import NerkitError
from nerkit.models.bilstm import folder
from nerkit.models.bilstm.features.keys import Spellings
from nerkit.models.bilstm.features.vectors import SubwordVectors
from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.source import BiLSTM
from nerkit.models.catalogue import MANY, Bundled
from nerkit.models.choice import suited_to
from nerkit.models.names import folder_named
from nerkit.text.batch import Batch
from nerkit.text.characters import by_character
from nerkit.text.offsets import joined
from nerkit.training.agreement import Agreement
from nerkit.training.data import Data
from nerkit.training.events import Listener
from nerkit.training.inheritance import Start
from nerkit.training.rehearsal import rehearsal
from nerkit.training.retention import widened, with_old_labels
from nerkit.training.setup import tagset_for

SCRATCH = "scratch"
_COVERED = 0.7  # the share of tokens that a bundled model must know
_SAMPLE = 1000  # sentences


def starting_folder(name: str | Path | None, data: Data, tell: Listener) -> Path | None:
    """The model that `--from` names. With no name it is the bundled one that suits the data, if any does."""
    if name is None and not data.extra_columns and (bundled := _suited(data)):
        tell(f"Starting from the bundled model {bundled.name}; `--from scratch` starts from nothing.")
        return bundled.folder
    tell(f"Starting from {name or SCRATCH}.")
    return folder_named(name) if name and name != SCRATCH else None


def starting_model(name: Path, data: Data) -> Model:
    start = folder.load(name)
    if len(start.extra_columns) != len(data.extra_columns):
        found = f"this model reads {len(start.extra_columns)} extra columns"
        raise NerkitError(f"{found}; give as many with --extra-column, or use --from scratch", name)
    if (start.tokenizer.unit, data.tokenizer.unit) == ("word", "character"):
        raise NerkitError(
            "this model reads words, and the data has to be read by character; use --from scratch", name
        )
    return start


def _suited(data: Data) -> Bundled | None:
    """That of the data's language. The model of many languages helps in any that its subwords can spell."""
    sample = data.sentences[:: len(data.sentences) // _SAMPLE + 1]
    texts = [" ".join(joined(each.tokens) for each in sample[start::20]) for start in range(20)]
    for bundled in (mode(suited_to(list(filter(None, texts)))), MANY):
        if bundled.unit == data.tokenizer.unit and _knows(
            folder.load(bundled.folder), sample, bundled == MANY
        ):
            return bundled
    return None


def _knows(model: Model, sample: list[Sentence], by_pieces: bool) -> bool:
    document = by_character(Document(sample)) if model.featurizer.by_character else Document(sample)
    batch = Batch.of([document])
    words, (vectors, *_) = Spellings(batch.words), model.featurizer.vectors
    is_known = np.any(model.featurizer.coverage(words), axis=0)
    if by_pieces and isinstance(vectors, SubwordVectors):
        is_known = vectors.can_spell(words)
    is_word = np.array([word[0].isalpha() for word in batch.words])[batch.tokens]
    return bool(is_known[batch.tokens][is_word].sum() > _COVERED * is_word.sum())


def continued(
    start: Model, data: Data, chosen: dict[str, Any], keep_labels: bool
) -> tuple[Model, Data, Start]:
    """An untrained model of the shape of `start`, the data as it learns from it, and how it starts."""
    shape = {name: getattr(start.settings, name) for name in NETWORK_SETTINGS}
    settings, source = Settings(**chosen | shape), BiLSTM(start)
    if data.tokenizer.unit != start.tokenizer.unit or start.tokenizer.spaces:
        data = replace(data, tokenizer=start.tokenizer)
    tokenizer = replace(data.tokenizer, many_languages=start.tokenizer.many_languages)
    data = replace(data, tokenizer=tokenizer).read_by(tokenizer)
    agreement = Agreement.of(source, data)
    data = replace(data, rehearsed=rehearsal(source, data, agreement.unrelated, settings.seed))
    model = Model(
        settings,
        data.tokenizer,
        start.featurizer,
        tagset_for(data, data.labels),
        data.depth,
        data.extra_columns,
    )
    if not keep_labels:
        return model, data, Start(start, agreement.parents, score=agreement.score)

    tagset = tagset_for(data, list(dict.fromkeys([*start.tagset.labels, *data.labels])))
    tokenizer = replace(start.tokenizer, cuts=tuple(sorted({*start.tokenizer.cuts, *data.tokenizer.cuts})))
    model = replace(model, tokenizer=tokenizer, tagset=tagset, layers=max(data.depth, start.layers))
    data = with_old_labels(data, source)
    if len(tagset) == len(start.tagset):
        return model, data, Start(start, score=agreement.score)
    return widened(model), data, Start(start, frozen=start)
