"""An encoder as a teacher: what it makes of the raw text, and how far that is to be trusted."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import safetensors.numpy

from nerkit.arrays import Array
from nerkit.documents import Document, Sentence, sentences_of
from nerkit.models.bilstm.folder import write_atomically
from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.source import BiLSTM
from nerkit.models.source import find_spans
from nerkit.training.calibration import Calibrator
from nerkit.training.data import Data
from nerkit.training.encoder import Encoder
from nerkit.training.events import Scored
from nerkit.training.pretrained import subword_vectors
from nerkit.training.recipes import transformer_settings
from nerkit.training.run import Run
from nerkit.training.teaching import marginals

# The teacher's share of the labels, by how far its dev score is above that of the fast model.
_SHARE_BY_LEAD = (-0.15, -0.05, 0, 0.1), (0, 0.35, 0.5, 0.75)
_USUAL_AGREEMENT = 0.55  # the F1 between two fair models that learnt from a few dozen sentences


class Lessons(NamedTuple):
    chances: Array  # [the raw text's tokens, tags]
    score: Array  # on dev; with no dev, against the first fast model

    def share_beside(self, score: float | None) -> float:
        """`score` is the fast model's, if there is dev data."""
        return float(np.interp(self.score - (_USUAL_AGREEMENT if score is None else score), *_SHARE_BY_LEAD))


def lessons(run: Run, teacher: Encoder, first: Model, data: Data, raw: list[Document]) -> Lessons:
    """Fine-tune the teacher, and have it read the raw text. `first` has learnt from the same data."""
    if finished := run.store.begin("teacher"):
        return Lessons(**safetensors.numpy.load_file(finished))
    run.tell(f"Fine-tuning the teacher, {teacher.name}.")
    teacher.fit(data, transformer_settings(data, {"seed": first.settings.seed}), run.store, run.tell)
    source = teacher.source()
    calibrator = Calibrator(source, data.dev or _as_found_by(first, raw[:200]))
    bonus = calibrator.bonus() if data.dev and data.task == "entities" else 0.0
    source.crf, dev = source.crf.calibrated(bonus), calibrator.evaluation(bonus)
    if data.dev:
        run.tell(Scored("The teacher", dev))
    chances = marginals(source, raw, first.tagset, run.tell)
    result = Lessons(np.ascontiguousarray(chances, np.float16), np.array(dev.score))
    run.store.end(partial(write_atomically, content=safetensors.numpy.save(result._asdict())))
    return result


def with_subwords(model: Model, teacher: Encoder) -> Model:
    """The untrained model with the teacher's table of subwords as its vectors."""
    table = teacher.network.get_input_embeddings().weight.numpy(force=True)
    vectors = subword_vectors(teacher.pieces.backend_tokenizer.to_str(), table, model.settings.vector_width)
    return replace(model, featurizer=replace(model.featurizer, vectors=(vectors,)))


def _as_found_by(model: Model, raw: list[Document]) -> list[Document]:
    return [Document(list(map(Sentence.with_spans, sentences_of(raw), find_spans(BiLSTM(model), raw))))]
