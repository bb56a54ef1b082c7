"""`--from hf:NAME`"""

import json
import shutil
import sys

import pytest

import nerkit
from nerkit import NerkitError
from nerkit.training.events import Progress

QUICK = {"learning_rate": 0.01, "epochs": 6, "swap": 0.0}
NAMES = ["Dana/B-PER Reyes/I-PER lives/O in/O Kristiansand/B-LOC ./O", "We/O met/O Quixote/B-PER today/O ./O"]
TEXT = "Dana Reyes lives in Kristiansand ."
FOUND = [("Dana Reyes", "PER"), ("Kristiansand", "LOC")]


def names(model, text, **options):
    return [(entity.text, entity.label) for entity in nerkit.load(model, **options)(text)]


@pytest.mark.parametrize("family", ["bert", "roberta", "xlm-roberta", "modernbert"])
def test_nerkit_and_transformers_find_the_same_entities(tiny_encoder, conll, tmp_path, family):
    import transformers

    path, folder = conll(*NAMES * 12), tmp_path / "m"
    assert nerkit.train(path, folder, path, start=tiny_encoder(family), **QUICK) == 1
    assert names(folder, TEXT) == names(f"hf:{folder}", TEXT) == FOUND
    found = transformers.pipeline("token-classification", str(folder), aggregation_strategy="simple")(TEXT)
    assert [(TEXT[each["start"] : each["end"]].strip(), each["entity_group"]) for each in found] == FOUND
    assert sorted(path.name for path in tmp_path.iterdir()) == ["m", "train.conll"]


def test_an_entity_is_learnt_beyond_the_encoders_longest_row(tiny_encoder, conll, tmp_path):
    path = conll(*["the/O " * 100 + "Quixote/B-PER " + "the/O " * count for count in range(1, 9)])
    assert nerkit.train(path, tmp_path / "m", path, start=tiny_encoder(), **QUICK) == 1


def test_an_unknown_token_is_not_learnt_as_outside(tiny_encoder, conll, tmp_path):
    path = conll(*NAMES * 4, *["We/O met/O Quixote/? today/O ./O"] * 20)
    nerkit.train(path, tmp_path / "m", start=tiny_encoder(), **QUICK)
    assert names(tmp_path / "m", "We met Quixote today.") == [("Quixote", "PER")]


def test_chinese_is_learnt_by_character_and_found_in_raw_text(tiny_encoder, conll, tmp_path):
    path = conll(*["我/O 住/O 在/O 北/B-LOC 京/I-LOC 附/O 近/O 啊/O 好/O 吗/O"] * 12)
    nerkit.train(path, tmp_path / "m", start=tiny_encoder(), **QUICK)
    assert names(tmp_path / "m", "我住在北京附近啊好吗") == [("北京", "LOC")]


@pytest.mark.parametrize("stop", [3, 30])
def test_a_resumed_run_ends_as_an_unbroken_one(tiny_encoder, sample, tmp_path, stop):
    def train(name, **options):
        return nerkit.train(sample / "drugs.conll", tmp_path / name, start=encoder, epochs=1, **options)

    def interrupt(event):
        if isinstance(event, Progress) and next(steps) == stop:
            raise KeyboardInterrupt

    encoder, steps = tiny_encoder(), iter(range(1000))
    with pytest.raises(KeyboardInterrupt):
        train("cut", tell=interrupt)
    assert train("cut", resume=True) == train("whole")
    cut, whole = ((tmp_path / name / "model.safetensors").read_bytes() for name in ("cut", "whole"))
    assert cut == whole


def test_only_a_transformer_that_nerkit_trained_is_replaced(tiny_encoder, english, conll, tmp_path):
    path, encoder = conll(*NAMES), tiny_encoder()
    for _ in range(2):
        nerkit.train(path, tmp_path / "m", start=encoder, epochs=1)
    shutil.copytree(english, tmp_path / "fast")
    for output, start in [(tmp_path / "m", "scratch"), (tmp_path / "fast", encoder), (encoder[3:], encoder)]:
        with pytest.raises(NerkitError, match="another kind of model"):
            nerkit.train(path, output, start=start)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"unlabelled": "raw.txt"}, "as --teacher"),
        ({"keep_labels": True}, "cannot keep a transformer's labels"),
        ({"dropout": 0.1}, "no setting dropout"),
        ({}, "cannot learn nested entities"),
    ],
)
def test_what_a_transformer_cannot_do_is_refused_by_name(tiny_encoder, tmp_path, options, message):
    inner = [] if options else [[11, 15, "LOC"]]
    record = {"text": "We work at Oslo Steel now", "entities": [[11, 21, "ORG"], *inner]}
    (path := tmp_path / "train.jsonl").write_text(json.dumps(record))
    with pytest.raises(NerkitError, match=message):
        nerkit.train(path, tmp_path / "m", start=tiny_encoder(), **options)
    assert list(tmp_path.iterdir()) == [path]


def test_a_missing_extra_is_named_before_any_file_is_read(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(NerkitError, match="extra `hf`"):
        nerkit.train("nowhere.conll", tmp_path / "m", unlabelled="nowhere.txt", teacher="hf:any")
