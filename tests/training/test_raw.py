"""What `--unlabelled` takes from the files that it is given."""

import pytest

from nerkit import NerkitError
from nerkit.documents import Document, Sentence, sentences_of
from nerkit.formats.options import DEFAULTS
from nerkit.text.tokenizer import Tokenizer
from nerkit.training import raw
from nerkit.training.data import Data


def taken(*paths, train="Al left .", dev=(), labelled=(), unit="word"):
    documents = [[Document([Sentence(text.split()) for text in part])] for part in ([train], dev)]
    found = raw.read_raw(paths, Data(*documents, "entities", Tokenizer(unit)), labelled, DEFAULTS, print)
    assert not any(sentence.spans for sentence in sentences_of(found))
    return sorted(" ".join(sentence.tokens) for sentence in sentences_of(found))


@pytest.fixture
def save(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


def test_any_format_gives_its_text_and_none_of_its_labels(save, tmp_path):
    save("raw/a.conll", "Oslo\tB-LOC\nfroze\tO\n\n")
    save("raw/b.jsonl", '{"text": "Lima shook.", "entities": [[0, 4, "LOC"]]}\n')
    save("raw/c.csv", "id,text\n1,It rained all day.\n")
    save("raw/test.txt", "This is to be scored.")
    assert taken(tmp_path / "raw") == ["It rained all day .", "Lima shook .", "Oslo froze"]


def test_dev_text_is_left_out_however_it_is_cut_or_spelt(save):
    dev = ["It was late . Dana Reyes went home to Oslo .", "the ferry to Bergen was not running", "No ."]
    lines = ["It was late. Dana Reyes went home to Oslo.", "Sadly the Ferry to Bergen was not running today."]
    path = save("raw.txt", "\n".join([*lines, "NO!", "Al left.", "No one came.", "No one came!"]))
    assert [text[:-2] for text in taken(path, dev=dev)] == ["No one came"]


def test_the_test_file_beside_the_training_data_is_left_out(save, tmp_path):
    save("data/test.conll", "Oslo\tB-LOC\nfroze\tO\n")
    assert taken(save("raw.txt", "Oslo froze.\nLima shook."), labelled=[tmp_path / "data"]) == [
        "Lima shook ."
    ]


@pytest.mark.parametrize("between", ["\n", " "])
def test_a_huge_file_is_sampled_from_end_to_end(save, monkeypatch, between):
    monkeypatch.setattr(raw, "BUDGET", 20_000)
    monkeypatch.setattr(raw, "_CHARACTERS", 160_000)
    texts = taken(save("raw.txt", between.join(f"Now comes {number} here." for number in range(50_000))))
    numbers = [int(text.split()[2]) for text in texts]
    assert 18_000 < 5 * len(texts) <= 20_000
    assert min(numbers) < 15_000 < 35_000 < max(numbers)


def test_text_is_split_as_the_labelled_data_is(save):
    assert taken(save("raw.txt", "北京下雪"), unit="character") == ["北 京 下 雪"]


@pytest.mark.parametrize("text", ["", "Al left."])
def test_a_file_with_nothing_new_is_refused(save, text):
    with pytest.raises(NerkitError, match=r"raw.txt: there is no text"):
        taken(save("raw.txt", text))
