"""Learning from raw text, with and without a teacher."""

import random
from itertools import count

import numpy as np
import pytest

import nerkit
from nerkit.config import Settings
from nerkit.crf.tagset import TagSet
from nerkit.documents import Document, Sentence, Span
from nerkit.training.augment import Augmenter
from nerkit.training.events import Progress, Scored
from nerkit.training.recipes import RECIPES
from nerkit.training.teaching import labelled

# With no spelling to go by, a word is known by its own embedding or by its context.
SMALL = {
    "cnn": False,
    "shapes": False,
    "hidden": 16,
    "input_width": 16,
    "muon": False,
    "swap": 0,
    "recase": 0,
}
SMALL |= {"epochs": 6, "batch_tokens": 30, "learning_rate": 0.02, "word_dropout": 5}
rng = random.Random(0)
DRUGS, OTHERS = (["".join(rng.choices("abcdefgh", k=6)) for _ in range(10)] for _ in range(2))


def tagged(verb, words, tag):
    return [f"{verb}/O {word}/{tag} now/O" for word in words]


def write_raw(folder, words_by_verb):
    lines = [
        f"{verb} {word} now {n}\n"
        for verb, words in words_by_verb.items()
        for word in words
        for n in range(12)
    ]
    (folder / "raw.txt").write_text("".join(lines))


@pytest.fixture
def train(conll, tmp_path):
    """The labelled data tells four drugs from four other words. Dev has six more of each."""
    path = conll(*tagged("so", DRUGS[:4], "B-DRUG") * 10, *tagged("so", OTHERS[:4], "O") * 10)
    dev = conll(*tagged("take", DRUGS[4:], "B-DRUG"), *tagged("see", OTHERS[4:], "O"), name="dev.conll")
    write_raw(tmp_path, {"take": DRUGS[:4], "see": OTHERS[:4]})

    def run(name, **options):
        options = {"dev": dev, "unlabelled": tmp_path / "raw.txt"} | SMALL | options
        return nerkit.train(path, tmp_path / name, **options)

    return run


def weights(folder):
    return next(folder.glob("weights-*")).read_bytes()


def test_contexts_that_only_the_raw_text_has_are_learnt(train, tmp_path):
    assert train("with") > 0.85 > 0.75 > train("without", unlabelled=())
    assert nerkit.load(tmp_path / "with").source.model.origin["unlabelled"] == 96


def test_a_poor_teacher_changes_nothing(train, tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setitem(RECIPES, "transformer", RECIPES["transformer"] | {"epochs": 1, "learning_rate": 0.0})
    events, easy = [], tmp_path / "train.conll"
    train("alone", dev=easy)
    train("taught", dev=easy, teacher=tiny_encoder(), tell=events.append)
    assert weights(tmp_path / "taught") == weights(tmp_path / "alone")
    assert "The teacher" in [event.name for event in events if isinstance(event, Scored)]


@pytest.fixture
def good_teacher(tiny_encoder, conll, tmp_path, monkeypatch):
    kinds = [(DRUGS, "B-DRUG"), (OTHERS, "O")]
    lines = [line for verb in ("so", "take", "see") for kind in kinds for line in tagged(verb, *kind)]
    path = conll(*lines, name="all.conll")
    nerkit.train(
        path, tmp_path / "t", path, start=tiny_encoder(), learning_rate=0.003, epochs=20, swap=0.0, recase=0.0
    )
    monkeypatch.setitem(RECIPES, "transformer", RECIPES["transformer"] | {"epochs": 1})
    return f"hf:{tmp_path / 't'}"


def test_a_student_learns_what_only_its_teacher_knows_even_if_cut_off(train, good_teacher, tmp_path):
    write_raw(tmp_path, {"so": DRUGS[4:] + OTHERS[4:]})
    assert train("whole", teacher=good_teacher) > train("alone") + 0.1

    def interrupt(event):
        if isinstance(event, Progress) and next(steps) % 70 == 0:
            raise KeyboardInterrupt

    steps = count(1)
    for resume in (False, True):
        with pytest.raises(KeyboardInterrupt):
            train("cut", teacher=good_teacher, tell=interrupt, resume=resume)
    train("cut", teacher=good_teacher, resume=True)
    assert weights(tmp_path / "cut") == weights(tmp_path / "whole")


def test_a_doubtful_entity_is_unknown_as_a_whole_and_a_sure_one_keeps_what_is_inside_it():
    tagset = TagSet(["X"])
    outside, begin, _, end, _ = np.eye(5)
    chances = np.array([begin, end, outside, begin, 0.5 * end + 0.125 * (1 - end)])
    inner = [[Span(0, 2, "X"), Span(1, 2, "X"), Span(3, 4, "X")]]
    (document,) = labelled([Document([Sentence(list("abcde"))])], chances, tagset, inner)
    assert document.sentences == [Sentence(list("abcde"), [Span(0, 2, "X"), Span(1, 2, "X")], unknown=[3, 4])]


def test_swapping_a_name_leaves_the_same_tokens_unknown():
    sentence = Sentence(
        ["?", "Al", "and", "?", "Bo", "Li", "?"], [Span(1, 2, "X"), Span(4, 6, "X")], unknown=[0, 3, 6]
    )
    augment, sizes = Augmenter([Document([sentence])], Settings(swap=1.0)), set()
    for seed in range(20):
        (varied,) = augment(Document([sentence]), random.Random(seed))[0].sentences
        assert [varied.tokens[token] for token in varied.unknown] == ["?"] * 3
        sizes.add(len(varied.tokens))
    assert sizes == {6, 7, 8}
