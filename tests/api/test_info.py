import json
import shutil
from pathlib import Path

import pytest

import nerkit
from nerkit.views.model import model_text

OLD_MODEL = Path(__file__).parent.parent / "fixtures/format-1/nested"


def test_a_bundled_model_has_its_labels_language_sources_and_licence(run_nerkit):
    about = json.loads(run_nerkit("info", "zh", "--json").stdout)
    assert (about["labels"], about["language"], about["unit"]) == (["LOC", "ORG", "PER"], "zh", "character")
    assert about["licences"] == ["CC BY-SA 4.0"]
    assert any("Wikipedia" in name for name in about["files"])
    assert 0.5 < about["dev"] < 1
    assert about["bytes"] > 1_000_000


def test_a_trained_model_says_what_it_learnt_from(english, sample):
    about = nerkit.info(english)
    assert about["dev"] == pytest.approx(nerkit.evaluate(sample / "en-dev.conll", english).f1)
    words = " ".join(model_text(about).split())
    assert "Trained on en-train.conll" in words
    assert "Started from scratch" in words
    assert "Licence none inherited" in words


def test_the_language_and_the_licence_come_from_the_start(english, tmp_path):
    manifest = shutil.copytree(english, tmp_path / "model") / "model.json"
    saved = json.loads(manifest.read_bytes())
    saved["origin"] |= {"start": "en", "teacher": "hf:\x1b[2J", "licences": ["CC BY-SA 4.0"]}
    manifest.write_text(json.dumps(saved))
    words = " ".join(model_text(nerkit.info(manifest.parent)).split())
    assert "Language English" in words
    assert "Licence CC BY-SA 4.0; see the terms of hf:\\x1b[2J" in words


def test_an_older_model_claims_nothing_that_it_does_not_record():
    words = " ".join(model_text(nerkit.info(OLD_MODEL)).split())
    assert "entities nest 2 deep" in words
    assert "Trained on not recorded Dev score F1" in words
    assert "Licence not recorded" in words


def test_a_missing_model_is_refused():
    with pytest.raises(nerkit.NerkitError, match="no such folder"):
        nerkit.info("missing")
