"""Models that an earlier release saved."""

import io
import json
from pathlib import Path

import pytest

import nerkit

FOLDER = Path(__file__).parent.parent / "fixtures" / "format-1"
FILES = {"flat": "en-dev.conll", "nested": "zh-nested.jsonl", "characters": "zh-dev.conll", "columns": None}


def labelled(name, sample):
    return sample / FILES[name] if FILES[name] else FOLDER / "columns.conll"


def entities(jsonl):
    return [entity for line in jsonl.splitlines() for entity in json.loads(line)["entities"]]


@pytest.mark.parametrize("name", FILES)
def test_they_tag_as_they_did(name, sample):
    output = io.BytesIO()
    nerkit.tag(nerkit.load(FOLDER / name), [labelled(name, sample)], output, format="jsonl")
    expected = entities((FOLDER / f"{name}.jsonl").read_bytes())
    assert entities(output.getvalue()) == [pytest.approx(entity, abs=0.005) for entity in expected] != []


@pytest.mark.parametrize("name", FILES)
def test_training_goes_on_from_them(name, sample, tmp_path):
    path = labelled(name, sample)
    options = nerkit.ReadOptions(extra_columns=(2,) if name == "columns" else ())
    before = nerkit.evaluate(path, FOLDER / name).f1
    nerkit.train(path, tmp_path / "m", path, start=FOLDER / name, options=options)
    assert nerkit.evaluate(path, tmp_path / "m").f1 > before > 0
