"""No failure loses a run's work or harms a model that was there."""

import errno
import os
import shutil
from functools import partial
from itertools import count

import pytest

import nerkit
from nerkit import NerkitError
from nerkit.training import loop
from nerkit.training.events import Epoch


@pytest.fixture
def train(sample, monkeypatch):
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_SAVES", 0)
    path = sample / "en-dev.conll"
    return lambda output, **options: nerkit.train(
        path, output, path, **{"start": "scratch", "epochs": 5} | options
    )


def after_epoch(number, action):
    return lambda event: action() if isinstance(event, Epoch) and event.number == number else None


def interrupt():
    raise KeyboardInterrupt


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".json"}


@pytest.mark.parametrize("options", [{}, {"sgd": True}, {"start": "en"}])
def test_a_resumed_run_ends_as_an_unbroken_one(train, tmp_path, options):
    train(tmp_path / "whole", **options)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "cut", tell=after_epoch(2, interrupt), **options)
    assert nerkit.load(tmp_path / "cut").history
    with pytest.raises(NerkitError, match="other data or settings"):
        train(tmp_path / "cut", resume=True, seed=9, **options)
    train(tmp_path / "cut", resume=True, **options)
    assert contents(tmp_path / "cut") == contents(tmp_path / "whole")


def test_a_run_without_dev_resumes_in_its_last_stage(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_SAVES", 0)
    train = partial(nerkit.train, sample / "drugs.conll", start="scratch", epochs=4, hidden=16)
    epochs = count(1)
    with pytest.raises(KeyboardInterrupt):
        train(
            tmp_path / "cut",
            tell=lambda event: isinstance(event, Epoch) and next(epochs) == 5 and interrupt(),
        )
    assert train(tmp_path / "cut", resume=True) == train(tmp_path / "whole")
    assert contents(tmp_path / "cut") == contents(tmp_path / "whole")


def test_a_killed_run_leaves_a_model_and_resumes(start_nerkit, run_nerkit, sample, tmp_path):
    path = sample / "en-dev.conll"
    arguments = ["train", path, "--dev", path, "--from", "scratch", "--epochs", 20, "-o", tmp_path / "cut"]
    process = start_nerkit(*arguments)
    next(line for line in process.stderr if line.startswith("epoch"))
    process.kill()
    process.wait()
    assert nerkit.load(tmp_path / "cut").history
    assert "Resuming after epoch" in run_nerkit(*arguments, "--resume").stderr
    nerkit.train(path, tmp_path / "whole", path, start="scratch", epochs=20)
    assert contents(tmp_path / "cut") == contents(tmp_path / "whole")


def test_a_full_disk_leaves_the_best_model_so_far(train, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(NerkitError, match="no space left"):
        train(tmp_path / "m", tell=after_epoch(2, lambda: patch.setattr(os, "fsync", full)))
    assert nerkit.load(tmp_path / "m").history
    train(tmp_path / "m", resume=True)
    assert len(nerkit.load(tmp_path / "m").history) == 5


def test_an_existing_model_is_replaced_only_by_a_finished_run(train, english, tmp_path):
    model = shutil.copytree(english, tmp_path / "m")
    with pytest.raises(KeyboardInterrupt):
        train(model, tell=after_epoch(2, interrupt))
    assert contents(model) == contents(english)
    assert nerkit.load(tmp_path / "m.partial").history
    train(model, resume=True)
    assert len(nerkit.load(model).history) == 5
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


def test_a_run_that_blows_up_stops_with_advice(train, english, tmp_path):
    model = shutil.copytree(english, tmp_path / "m")
    with pytest.raises(NerkitError, match="lower learning_rate"):
        train(model, learning_rate=1e6)
    assert contents(model) == contents(english)


@pytest.mark.parametrize("name", ["notes.txt", "model.json"])
def test_what_is_not_a_model_is_never_overwritten(train, tmp_path, name):
    (tmp_path / name).write_text("{}")
    for output in (tmp_path, tmp_path / name):
        with pytest.raises(NerkitError, match="is not a model"):
            train(output)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["{}"]
