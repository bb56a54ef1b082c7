from dataclasses import replace

import pytest

from nerkit.documents import sentences_of
from nerkit.formats.reading import read_corpus
from nerkit.models import catalogue
from nerkit.models.bilstm import folder
from nerkit.models.bilstm.source import BiLSTM
from nerkit.models.source import find_spans
from nerkit.training.calibration import Calibrator
from nerkit.training.dev import evaluated


@pytest.fixture(scope="module")
def model():
    return folder.load(catalogue.BUNDLED["en"].folder)


@pytest.fixture
def dev(model, sample):
    """Names in lower case, which the model is unsure of, labelled just as it finds them."""
    documents = read_corpus(sample / "en-train.conll").documents
    for sentence in sentences_of(documents):
        sentence.tokens = list(map(str.lower, sentence.tokens))
    found = find_spans(BiLSTM(model), documents)
    for sentence, spans in zip(sentences_of(documents), found, strict=True):
        sentence.spans = spans
    return documents * 4  # enough for each step of the bonus to gain more than chance


@pytest.mark.parametrize("shift", [-2.0, 0.0, 1.5])
def test_balancing_undoes_a_lean_for_or_against_entities(model, dev, shift):
    transitions = model.weights["crf.transitions"].copy()
    for tag, name in enumerate(model.tagset.names()):
        transitions[0, :, tag] += shift * (name[0] in "BS")
    leaning = replace(model, weights=model.weights | {"crf.transitions": transitions})
    assert (evaluated(BiLSTM(leaning), dev).f1 < 1) == bool(shift)
    mended = leaning.calibrated(Calibrator(BiLSTM(leaning), dev).bonus(), 1)
    assert evaluated(BiLSTM(mended), dev).f1 == 1
