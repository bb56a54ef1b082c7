import pytest

from nerkit.models.choice import suited_to

HOSTS = {
    "en": [
        *[
            "",
            "ok",
            "Café 42",
            "Jan Kowalski",
            "De Beers",
            "José María Aznar López",
            "lol ur so funny",
            "taylor swift",
        ],
        *["Angela Merkel met François Hollande.", "Der Spiegel reported it.", "Los Angeles, CA 90012"],
        *[
            "Beijing (北京) is a big city",
            "Ludwig van Beethoven",
            "flights to rio de janeiro",
            "OBAMA MEETS MERKEL",
        ],
        *[
            "Best regards,",
            "ibuprofen 200 mg twice daily",
            "see https://example.com/help",
            "x = foo(bar, baz)",
        ],
    ],
    "xx": [
        *[
            "Angela Merkel besuchte gestern Paris.",
            "El presidente llegó a Madrid.",
            "Je vais à Paris demain.",
        ],
        *["Mario Rossi vive a Roma da anni.", "Hij woont in Amsterdam.", "Jan mieszka w Krakowie."],
        *["Путин посетил Google", "Ο Νίκος ζει στην Αθήνα.", "زار محمد القاهرة", "Ali dün Ankara'ya gitti."],
    ],
    "zh": ["我爱Microsoft Office", "京", "我在Google Cloud Platform工作", "这是我の最爱的一家北京餐厅"],
    "jk": ["田中さんは東京に住んでいる。", "김민수는 서울에 산다.", "安倍首相は米国大統領と会談した"],
}


@pytest.mark.parametrize(("name", "texts"), HOSTS.items())
def test_a_text_goes_to_the_model_of_its_language_whatever_names_it_has(name, texts):
    assert {text: host.name for text, host in zip(texts, suited_to(texts), strict=True)} == dict.fromkeys(
        texts, name
    )


def test_a_long_text_is_judged_by_the_whole_of_it():
    english, german = (
        "This is the abstract of the paper. ",
        "Die Ergebnisse zeigen, dass sich wenig geändert hat. ",
    )
    assert [host.name for host in suited_to([english * 10 + german * 200, german * 5 + english * 200])] == [
        "xx",
        "en",
    ]
