import shutil

import pytest

import nerkit
from nerkit.models.catalogue import suited_to


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Marie Curie was born in Warsaw.", {"Marie Curie": "PER", "Warsaw": "LOC"}),
        ("OBAMA MEETS MERKEL IN BERLIN", {"OBAMA": "PER", "MERKEL": "PER", "BERLIN": "LOC"}),
        ("just saw taylor swift in london lol", {"taylor swift": "PER", "london": "LOC"}),
        ("鲁迅出生于浙江。", {"鲁迅": "PER", "浙江": "LOC"}),
        ("魯迅曾在廈門大學任教。", {"魯迅": "PER", "廈門大學": "ORG"}),
        ("李华在Google工作。", {"李华": "PER", "Google": "ORG"}),
    ],
)
def test_with_no_model_named_each_text_goes_to_the_one_for_its_script(text, expected):
    assert {entity.text: entity.label for entity in nerkit.load()(text)} == expected


@pytest.mark.parametrize(
    ("text", "language"),
    [("Beijing (北京) is a big city", "en"), ("我爱Microsoft Office", "zh"), ("Café 42", "en"), ("京", "zh")],
)
def test_a_few_foreign_words_do_not_change_the_script(text, language):
    assert suited_to(text).name == language


def test_mixed_texts_keep_their_order():
    texts = ["We met in Oslo.", "他在北京。", "", "We met in Paris."]
    found = [[entity.text for entity in entities] for entities in nerkit.load().stream(texts)]
    assert found == [["Oslo"], ["北京"], [], ["Paris"]]


def test_a_users_own_model_named_en_is_not_mistaken_for_the_bundled_one(english, tmp_path, monkeypatch):
    shutil.copytree(english, tmp_path / "en")
    monkeypatch.chdir(tmp_path)
    assert nerkit.load("en").history == nerkit.load(english).history
