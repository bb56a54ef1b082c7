from dataclasses import replace

import pytest

from nerkit import bundled, folder
from nerkit.documents import sentences_of
from nerkit.formats.reading import read_corpus
from nerkit.runtime.backends import ModelBackend
from nerkit.training.calibration import balanced
from nerkit.training.loop import dev_score, predictions


@pytest.fixture(scope="module")
def model():
    return folder.load(bundled.FOLDERS["en"])


@pytest.fixture
def dev(model, sample):
    """Names in lower case, which the model is unsure of, labelled just as it finds them."""
    documents = read_corpus(sample / "en-train.conll").documents
    for sentence in sentences_of(documents):
        sentence.tokens = list(map(str.lower, sentence.tokens))
    found = predictions(ModelBackend(model), documents)
    for sentence, spans in zip(sentences_of(documents), found, strict=True):
        sentence.spans = spans
    return documents


@pytest.mark.parametrize("shift", [-2.0, 0.0, 1.5])
def test_balancing_undoes_a_lean_for_or_against_entities(model, dev, shift):
    transitions = model.weights["crf.transitions"].copy()
    for tag, name in enumerate(model.tagset.names()):
        transitions[0, :, tag] += shift * (name[0] in "BS")
    leaning = replace(model, weights=model.weights | {"crf.transitions": transitions})
    assert (dev_score(ModelBackend(leaning), dev) < 1) == bool(shift)
    mended, score = balanced(leaning, dev)
    assert score == pytest.approx(dev_score(ModelBackend(mended), dev))
    assert score == 1
