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
from nerkit.training.teaching import labelled

SMALL = {"hidden": 32, "input_width": 32, "epochs": 8, "batch_tokens": 60}
rng = random.Random(0)
DRUGS, OTHERS = (["".join(rng.choices("abcdefgh", k=6)) for _ in range(30)] for _ in range(2))


@pytest.fixture
def train(conll, tmp_path):
    """Only the raw text shows the last ten drugs, and the last ten other words, in a telling context."""
    telling = [f"take/O {drug}/B-DRUG now/O" for drug in DRUGS] + [f"see/O {word}/O now/O" for word in OTHERS]
    vague = [f"so/O {drug}/B-DRUG then/O" for drug in DRUGS] + [f"so/O {word}/O then/O" for word in OTHERS]
    path = conll(*(line for lines in (telling, vague) for line in lines[:20] + lines[30:50]))
    dev = conll(*vague[20:30], *vague[50:], name="dev.conll")
    pairs = [("take", drug) for drug in DRUGS[20:]] + [("see", word) for word in OTHERS[20:]]
    lines = [f"{verb} {word} now {number}\n" for verb, word in pairs for number in range(10)]
    (tmp_path / "raw.txt").write_text("".join(lines))

    def run(name, **options):
        options = {"unlabelled": tmp_path / "raw.txt"} | SMALL | options
        return nerkit.train(path, tmp_path / name, dev, **options)

    return run


def weights(folder):
    return next(folder.glob("weights-*")).read_bytes()


def test_names_that_only_the_raw_text_has_are_learnt(train, tmp_path):
    assert train("with") > 0.85 > 0.75 > train("without", unlabelled=())
    assert nerkit.load(tmp_path / "with").source.model.origin["unlabelled"] == 200


def test_a_poor_teacher_changes_nothing(train, tiny_encoder, tmp_path):
    events = []
    train("alone")
    train("taught", teacher=tiny_encoder(), tell=events.append)
    assert weights(tmp_path / "taught") == weights(tmp_path / "alone")
    assert "The teacher" in [event.name for event in events if isinstance(event, Scored)]


@pytest.fixture
def good_teacher(tiny_encoder, conll, tmp_path):
    words = [f"{drug}/B-DRUG" for drug in DRUGS] + [f"{word}/O" for word in OTHERS]
    path = conll(*(f"{verb}/O {word} now/O" for verb in ("so", "take") for word in words), name="all.conll")
    nerkit.train(path, tmp_path / "t", path, start=tiny_encoder(), learning_rate=0.01, epochs=15, swap=0.0)
    return f"hf:{tmp_path / 't'}"


def test_a_student_learns_what_only_its_teacher_knows_even_if_cut_off(train, good_teacher, tmp_path):
    lines = [f"so {word} {number}\n" for word in DRUGS[20:] + OTHERS[20:] for number in range(10)]
    (tmp_path / "raw.txt").write_text("".join(lines))
    assert train("whole", teacher=good_teacher) > train("alone") + 0.1

    def interrupt(event):
        if isinstance(event, Progress) and next(steps) % 130 == 0:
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
