import json
import shutil

import numpy as np
import onnx
import pytest

import nerkit
from nerkit import NerkitError
from nerkit.models.bilstm import folder

TEXT = "Dana Reyes lives in Oslo."


@pytest.fixture
def copy(english, tmp_path):
    return shutil.copytree(english, tmp_path / "copy")


def edit_manifest(model, **changes):
    manifest = json.loads((model / "model.json").read_text("utf-8"))
    (model / "model.json").write_text(json.dumps(manifest | changes))


def test_a_folder_holds_only_json_safetensors_and_onnx(english):
    assert sorted(path.suffix for path in english.iterdir()) == [
        ".json",
        *[".onnx"] * 2,
        *[".safetensors"] * 2,
    ]


def test_a_moved_model_tags_as_before(english, copy):
    assert nerkit.load(copy)(TEXT) == nerkit.load(english)(TEXT) != []


@pytest.mark.parametrize("part", ["model", "features", "weights", "words", "sentences"])
@pytest.mark.parametrize("harm", ["halved", "emptied", "changed", "swapped", "deleted"])
def test_damage_to_any_file_is_one_line_of_error(copy, part, harm):
    (path,) = copy.glob(f"{part}*")
    content = path.read_bytes()
    path.unlink()
    if harm != "deleted":
        start = len(content) // 8 * 4
        before, first, second = content[:start], content[start : start + 256], content[start + 256 :]
        harmed = {"halved": before, "emptied": b"", "changed": b"\1" + content[1:]}
        path.write_bytes(harmed.get(harm, before + second[:256] + first + second[256:]))
    with pytest.raises(NerkitError, match=r"^[^\n]*copy: this (model is damaged|has no model.json)[^\n]*$"):
        nerkit.load(copy)


@pytest.mark.parametrize(
    "changes",
    [
        {"labels": ["A"]},
        {"layers": 10**9},
        {"temperature": 0},
        {"tokenizer": {"unit": "page"}},
        {"hashes": dict.fromkeys(["features", "weights", "words", "sentences"], "../../x")},
    ],
)
def test_a_manifest_that_does_not_fit_its_files_is_refused(copy, changes):
    edit_manifest(copy, **changes)
    with pytest.raises(NerkitError, match="damaged"):
        nerkit.load(copy)


def test_a_later_format_asks_for_an_upgrade(copy):
    edit_manifest(copy, nerkit_format=3)
    with pytest.raises(NerkitError, match=r"format 3 .* upgrade nerkit"):
        nerkit.load(copy)


def test_a_link_out_of_the_folder_is_not_followed(copy, tmp_path):
    (path,) = copy.glob("weights*")
    path.symlink_to(path.rename(tmp_path / "outside"))
    with pytest.raises(NerkitError, match="not a file inside it"):
        nerkit.load(copy)


def test_a_graph_cannot_read_weights_from_another_file(copy, tmp_path, monkeypatch):
    model = folder.load(copy)
    graph = onnx.load_from_string(model.graphs["words"])
    monkeypatch.chdir(tmp_path)
    onnx.save(graph, "graph.onnx", save_as_external_data=True, location="outside.bin")
    model.graphs["words"] = (tmp_path / "graph.onnx").read_bytes()
    folder.save(model, copy)
    with pytest.raises(NerkitError, match="damaged"):
        nerkit.load(copy)


def test_saving_over_a_model_leaves_the_users_own_files(copy):
    (copy / "notes.txt").write_text("mine")
    model = folder.load(copy)
    model.weights["crf.transitions"] = np.ones_like(model.weights["crf.transitions"])
    folder.save(model, copy)
    assert len(list(copy.glob("weights*"))) == 1
    assert (folder.load(copy).weights["crf.transitions"] == 1).all()
    assert (copy / "notes.txt").read_text() == "mine"


def test_a_setting_that_is_gone_or_new_does_not_stop_a_model_from_loading(english, copy):
    settings = json.loads((copy / "model.json").read_text("utf-8"))["settings"]
    del settings["recase"]
    edit_manifest(copy, settings=settings | {"momentum": 0.9})
    assert nerkit.load(copy)(TEXT) == nerkit.load(english)(TEXT)
