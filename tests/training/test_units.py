"""A model splits raw text so that it can find the kind of span that its data has."""

import json
import re
from itertools import product

import pytest

import nerkit
from nerkit import NerkitError

SMALL = {"hidden": 32, "input_width": 32, "epochs": 12, "batch_tokens": 60}
KOREAN = [
    f"[{name}]{particle} {verb}"
    for name, particle, verb in product(
        ["김 민수", "이서연", "박지훈", "최유나", "정하늘"], "은도만가", ["왔다", "집에 갔다"]
    )
]


def jsonl(path, lines):
    """Each line has its one entity in brackets."""
    records = (
        {"text": re.sub(r"[][]", "", line), "entities": [[line.index("["), line.index("]") - 1, "X"]]}
        for line in lines
    )
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def found(model, text):
    return [entity.text for entity in nerkit.load(model)(text)]


@pytest.mark.parametrize("converted", [False, True])
def test_names_before_a_particle_are_found_and_scored_as_eval_does(tmp_path, converted):
    files, dev = jsonl(tmp_path / "train.jsonl", KOREAN), jsonl(tmp_path / "ko.jsonl", KOREAN[::3])
    if converted:
        nerkit.preprocess(files, files := tmp_path / "columns")
    assert nerkit.train(files, tmp_path / "m", dev, **SMALL) == nerkit.evaluate(dev, tmp_path / "m").f1 == 1
    assert found(tmp_path / "m", "김 민수도  집에 갔다") == ["김 민수"]


@pytest.mark.parametrize(
    ("pattern", "names", "tokens"),
    [
        ("selon l'[{}] hier", ["OMS", "ONU", "Italie"], ["selon", "l'", "OMS", "hier"]),
        ("dün [{}]'da kaldı", ["Ankara", "Bursa", "Adana"], ["dün", "Ankara", "'da", "kaldı"]),
        ("take [{}]mg now", ["500", "20", "5"], ["take", "500", "mg", "now"]),
    ],
)
def test_words_are_cut_where_the_entities_end(tmp_path, pattern, names, tokens):
    path = jsonl(tmp_path / "train.jsonl", [pattern.format(name) for name in names] * 10)
    nerkit.train(path, tmp_path / "m", **SMALL)
    (document,) = nerkit.load(tmp_path / "m").analyse([re.sub(r"[][]", "", pattern.format(names[0]))])
    assert document.sentences[0].tokens == tokens
    assert [entity.text for entity in document.entities()] == names[:1]


def test_dev_spans_that_the_model_cannot_reach_count_as_missed(conll, tmp_path):
    dev = jsonl(tmp_path / "dev.jsonl", ["in [Oslo]s", "in [Oslo]"])
    score = nerkit.train(conll(*["in/O Oslo/B-X", "in/O time/O"] * 20), tmp_path / "m", dev, **SMALL)
    assert score == nerkit.evaluate(dev, tmp_path / "m").f1 < 1


def test_rows_for_spaces_give_the_same_tags_on_columns_text_and_words(conll, tmp_path):
    rows = ["가\tB-X\n나\tI-X\n \tO\n다\tO\n", "가\tO\n \tO\n나\tO\n다\tO\n"]
    (path := tmp_path / "train.conll").write_text("\n".join(rows * 30), "utf-8")
    nerkit.train(path, tmp_path / "m", **SMALL)
    assert nerkit.evaluate(path, tmp_path / "m").f1 == 1
    assert [found(tmp_path / "m", text) for text in ("가나 다", "가 나다")] == [["가나"], []]
    assert nerkit.evaluate(conll("가나/B-X 다/O", "가/O 나다/O", name="words"), tmp_path / "m").f1 == 1


def test_a_model_of_words_cannot_go_on_by_character(tmp_path):
    with pytest.raises(NerkitError, match="has to be read by character"):
        nerkit.train(jsonl(tmp_path / "train.jsonl", KOREAN), tmp_path / "m", start="en")
