"""What a run says of its model is true, however little data there is."""

import json
import math
import random

import pytest

import nerkit
from nerkit import NerkitError
from nerkit.training import loop
from nerkit.training.data import read_data
from nerkit.training.events import Epoch
from nerkit.views.progress import TrainingView

SMALL = {"hidden": 32, "input_width": 32, "epochs": 15, "batch_tokens": 50}


def coin_tosses(count):
    """Sentences whose labels can only be learnt by heart."""
    rng = random.Random(0)
    return [f"see/O {''.join(rng.choices('abcdefgh', k=7))}/B-{rng.choice('XY')}" for _ in range(count)]


def shown(capsys, *arguments, **options):
    with TrainingView() as view:
        score = nerkit.train(*arguments, tell=view.show, **options)
    return score, capsys.readouterr().err


def test_without_dev_every_sentence_is_learnt_and_the_score_is_of_unseen_ones(conll, tmp_path, capsys):
    path = conll(*coin_tosses(60) * 5)
    score, text = shown(capsys, path, tmp_path / "m", **SMALL, word_dropout=0, swap=0)
    assert nerkit.evaluate(path, tmp_path / "m").f1 == 1
    assert score < 0.85
    assert all("interval" in line for line in text.splitlines() if "F1" in line)
    assert "on 12 held-out sentences" in text
    assert text.splitlines()[-1].startswith("Next, ")


def test_a_handful_of_sentences_gets_no_score(conll, tmp_path, capsys):
    score, text = shown(capsys, conll(*coin_tosses(6)), tmp_path / "m", **SMALL)
    assert math.isnan(score)
    assert "too little data to score" in text
    assert "F1" not in text


@pytest.mark.parametrize("is_large", [False, True])
def test_only_a_large_dev_set_chooses_the_epoch(conll, tmp_path, monkeypatch, is_large):
    monkeypatch.setattr(loop, "ENOUGH_TO_CHOOSE", 20 if is_large else 21)
    lines, epochs = coin_tosses(60), []
    # Dev has each label the other way round, so its score falls as the data is learnt.
    dev = conll(*(line.translate(str.maketrans("XY", "YX")) for line in lines[:20]), name="dev.conll")
    nerkit.train(conll(*lines * 5), tmp_path / "m", dev, tell=epochs.append, **SMALL, swap=0, word_dropout=0)
    history = nerkit.load(tmp_path / "m").history
    kept = [epoch for epoch in history if epoch["kept"]][-1]
    best = max(epoch["dev"] for epoch in history)
    assert history[-1]["dev"] < best
    assert kept["dev"] == best if is_large else kept == history[-1]
    assert any(epoch.is_best for epoch in epochs if isinstance(epoch, Epoch)) == is_large


def test_a_list_of_names_is_refused(tmp_path):
    records = ({"text": name, "entities": [[0, len(name), "DRUG"]]} for name in ["insulin", "folic acid"])
    (path := tmp_path / "names.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert nerkit.preprocess(path).problems[0].kind == "list of names"
    with pytest.raises(NerkitError, match=r"names.jsonl: .*--rules"):
        nerkit.train(path, tmp_path / "m")


def test_a_rare_label_in_each_long_document_leaves_the_rest_of_one_to_score(conll):
    lines = [
        line
        for number in range(4)
        for line in [
            "-DOCSTART-/O",
            f"rare/B-X{number}",
            *(f"Al{n}/B-PER saw/O it{number}/O" for n in range(30)),
        ]
    ]
    data = read_data([conll(*lines)], None, nerkit.ReadOptions(), 1, lambda event: None)
    assert [len(document.sentences) for document in data.dev] == [30]
    assert data.labels == ["PER", "X0", "X1", "X2", "X3"]
