"""What a model keeps of the one that it starts from."""

import random

import numpy as np
import pytest

import nerkit
from nerkit.documents import sentences_of
from nerkit.formats.reading import read_corpus
from nerkit.text.tokenizer import Tokenizer
from nerkit.training.agreement import Agreement
from nerkit.training.data import Data


def renamed(sample, tmp_path, **labels):
    nerkit.preprocess(sample / "en-dev.conll", tmp_path / "data", rename=labels)
    return tmp_path / "data" / "dev.conll"


def agreement_on(path):
    data = Data(read_corpus(path).documents, [], "entities", Tokenizer())
    return Agreement.of(nerkit.load("en").source, data)


def test_a_label_continues_the_one_that_its_spans_agree_with(sample, tmp_path):
    agreement = agreement_on(renamed(sample, tmp_path, PER="人名", LOC="GPE", MISC="O"))
    assert agreement.parents == {"人名": "PER", "GPE": "LOC", "ORG": "ORG"}
    assert agreement.unrelated == {"MISC"}
    assert agreement.score > 0.8


def test_a_label_of_another_kind_draws_on_none(sample):
    assert agreement_on(sample / "drugs.conll") == Agreement({}, frozenset({"PER", "ORG", "LOC", "MISC"}), 0)


def test_the_names_of_labels_make_no_difference(sample, tmp_path):
    scores = []
    for path in (sample / "en-dev.conll", renamed(sample, tmp_path, PER="PERSON", LOC="GPE")):
        nerkit.train(path, tmp_path / "m", epochs=2)
        entities = nerkit.load(tmp_path / "m")("Kofi Mensah flew from Accra to Lima.")
        scores.append({entity.text: entity.score for entity in entities})
    assert len(scores[0]) == 3
    assert scores[0] == pytest.approx(scores[1], abs=0.02)


def test_a_model_that_is_already_right_is_moved_less(sample, tmp_path):
    def distance(**settings):
        nerkit.train(sample / "en-dev.conll", tmp_path / "m", epochs=2, **settings)
        old, new = (
            nerkit.load(name).source.model.weights["lstm.weight_hh_l0"] for name in ("en", tmp_path / "m")
        )
        return np.abs(new - old).mean()

    assert distance() == pytest.approx(0.4 * distance(start_share=0), rel=0.01)


def test_a_new_label_leaves_names_alone_in_any_language(conll, tmp_path):
    rng = random.Random(0)

    def word():
        return "".join(rng.choices("абвгдежзик", k=6))

    people = [f"вчера/O {word()}/O {word().title()}/B-PER {word()}/O" for _ in range(60)]
    people += [f"{word()}/O {word().title()}/B-PER {word()}/O {word()}/O" for _ in range(60)]
    people += [f"вчера/O {word()}/O {word()}/O {word()}/O" for _ in range(60)]
    nerkit.train(conll(*people), tmp_path / "people", hidden=32, input_width=32, epochs=15, batch_tokens=50)
    drugs = [f"вчера/O {word()}/O {word()}цин/B-DRUG {word()}/O" for _ in range(40)]
    nerkit.train(conll(*drugs), tmp_path / "drugs", start=tmp_path / "people")
    tagger = nerkit.load(tmp_path / "drugs")
    assert not any(tagger(f"вчера {word()} {word().title()} {word()}") for _ in range(20))
    assert all(tagger(f"вчера {word()} {word()}цин {word()}") for _ in range(20))


def test_the_old_tags_of_a_model_with_added_labels_score_as_they_did(sample, tmp_path):
    nerkit.train(sample / "drugs.conll", tmp_path / "m", start="en", keep_labels=True, epochs=3)
    documents = nerkit.load("en").analyse(["He said that France and Germany would meet in London."])
    old, new = (nerkit.load(name).source.emissions(documents).scores for name in ("en", tmp_path / "m"))
    assert len(new) == len(next(sentences_of(documents)).tokens)
    assert new[:, : old.shape[1]] == pytest.approx(old, abs=0.05)
