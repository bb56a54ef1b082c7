import shutil

import pytest

import nerkit


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Marie Curie was born in Warsaw.", {"Marie Curie": "PER", "Warsaw": "LOC"}),
        ("OBAMA MEETS MERKEL IN BERLIN", {"OBAMA": "PER", "MERKEL": "PER", "BERLIN": "LOC"}),
        ("just saw taylor swift in london lol", {"taylor swift": "PER", "london": "LOC"}),
        ("鲁迅出生于浙江。", {"鲁迅": "PER", "浙江": "LOC"}),
        ("魯迅曾在廈門大學任教。", {"魯迅": "PER", "廈門大學": "ORG"}),
        ("李华在Google工作。", {"李华": "PER", "Google": "ORG"}),
        (
            "Angela Merkel besuchte am 3. Mai das Werk von Siemens in München.",
            {"Angela Merkel": "PER", "Siemens": "ORG", "München": "LOC"},
        ),
        ("Pedro Sánchez viajó ayer a Buenos Aires.", {"Pedro Sánchez": "PER", "Buenos Aires": "LOC"}),
        (
            "Marie Dupont travaille pour l'UNESCO près d'Orléans.",
            {"Marie Dupont": "PER", "UNESCO": "ORG", "Orléans": "LOC"},
        ),
        ("Иван Петров вчера приехал в Москву.", {"Иван Петров": "PER", "Москву": "LOC"}),
        ("山田太郎は東京で生まれた。", {"山田太郎": "PER", "東京": "LOC"}),
        ("김민수는 서울에서 태어났다.", {"김민수": "PER", "서울": "LOC"}),
        ("苹果CEO库克来了", {"苹果": "ORG", "库克": "PER"}),
        ("星澜（上海）投资管理有限公司发布了公告。", {"星澜（上海）投资管理有限公司": "ORG"}),
        ("他在复旦大学附属华山医院工作。", {"复旦大学附属华山医院": "ORG"}),
        ("中美两国元首会晤", {"中": "LOC", "美": "LOC"}),
        ("字节跳动、拼多多和顺丰都发布了财报。", dict.fromkeys(["字节跳动", "拼多多", "顺丰"], "ORG")),
        ("@JetBlue my bag is lost", {"@JetBlue": "ORG"}),
        ("Winstead Sechrest & Minick P.C.", {"Winstead Sechrest & Minick P.C.": "ORG"}),
        ("Mr Justice Holloway gave the judgment.", {"Holloway": "PER"}),
    ],
)
def test_with_no_model_named_each_text_goes_to_the_one_for_its_language(text, expected):
    assert {entity.text: entity.label for entity in nerkit.load()(text)} == expected


def test_mixed_texts_keep_their_order():
    texts = ["We met in Oslo.", "他在北京。", "", "We met in Paris."]
    found = [[entity.text for entity in entities] for entities in nerkit.load().stream(texts)]
    assert found == [["Oslo"], ["北京"], [], ["Paris"]]


def test_a_users_own_model_named_en_is_not_mistaken_for_the_bundled_one(english, tmp_path, monkeypatch):
    shutil.copytree(english, tmp_path / "en")
    monkeypatch.chdir(tmp_path)
    assert nerkit.load("en").history == nerkit.load(english).history
