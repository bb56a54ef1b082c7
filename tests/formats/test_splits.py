import random

import pytest

from nerkit.corpus.file_names import part_named, training_files
from nerkit.corpus.splits import parse_shares, split_documents
from nerkit.documents import Document, Entity, Sentence, sentences_of
from nerkit.errors import NerkitError
from nerkit.text.placement import annotate
from nerkit.text.tokenizer import Tokenizer


def documents(*sizes):
    return [Document([Sentence([f"{n:03}", f"{i:04}"]) for i in range(size)]) for n, size in enumerate(sizes)]


def sizes(parts):
    return [len(list(sentences_of(part))) for part in parts]


@pytest.mark.parametrize(
    ("lengths", "shares", "expected"),
    [
        ([1] * 100, (80, 10, 10), [80, 10, 10]),
        ([5] * 10, (80, 10, 10), [40, 5, 5]),
        ([1] * 10, (80, 0, 20), [8, 0, 2]),
        ([1] * 3, (98, 1, 1), [1, 1, 1]),
        ([1000], (0.9, 0.1), [900, 100]),
        ([500, 500], (0.9, 0.1), [900, 100]),
        ([1], (0.9, 0.1), [1, 0]),
    ],
)
def test_parts_get_their_shares_and_every_sentence_once(lengths, shares, expected):
    corpus = documents(*lengths)
    parts = split_documents(corpus, shares)
    assert sizes(parts) == expected
    found = [[sentence.tokens for sentence in sentences_of(part)] for part in parts]
    assert all(part == sorted(part) for part in found)
    assert sorted(tokens for part in found for tokens in part) == [one.tokens for one in sentences_of(corpus)]


def test_documents_can_be_kept_whole_at_the_cost_of_the_shares():
    assert sizes(split_documents(documents(500, 400), (90, 10), keep_whole=True)) == [500, 400]


@pytest.mark.parametrize("size", [1, 4, 300])
def test_copies_stay_in_one_part(size):
    sentences = [Sentence(["Case", str(number)]) for number in range(60)] * 4
    sentences += [Sentence(["case", str(number), "."]) for number in range(60)]
    random.Random(0).shuffle(sentences)
    parts = split_documents(
        [Document(sentences[at : at + size]) for at in range(0, 300, size)], (80, 10, 10), keep_whole=True
    )
    numbers = [{sentence.tokens[1] for sentence in sentences_of(part)} for part in parts]
    assert list(map(len, numbers)) == [48, 6, 6]


def test_the_seed_decides_the_split():
    corpus = documents(*[1] * 50)
    first, again, other = (split_documents(corpus, (80, 20), seed) for seed in (1, 1, 2))
    assert first == again != other


def test_the_pieces_of_a_text_keep_their_entities():
    text = "We saw Oslo. " * 20
    document, _ = annotate(
        *Tokenizer().split([text]), [Entity(at, at + 4, "LOC", "") for at in range(7, 260, 13)]
    )
    pieces = [piece for part in split_documents([document], (50, 50)) for piece in part]
    assert [entity.text for piece in pieces for entity in piece.entities()] == ["Oslo"] * 20


@pytest.mark.parametrize("text", ["80", "80,10", "80,30,-10", "a,b", "0,50,50", "25,25,25,25", "nan,1"])
def test_shares_that_make_no_sense_are_refused(text):
    with pytest.raises(NerkitError, match="80,10,10"):
        parse_shares(text)


def test_shares_may_be_percentages_or_fractions():
    assert (parse_shares("80%, 20%"), parse_shares("0.8/0.1/0.1")) == ((80, 20), (0.8, 0.1, 0.1))


def test_a_files_name_gives_its_part():
    names = [
        "eng.train",
        "eng.testa",
        "eng.testb",
        "valid.txt.gz",
        "test/Train2.tsv",
        "latest.txt",
        "devices.txt",
    ]
    assert list(map(part_named, names)) == ["train", "dev", "test", "dev", "train", None, None]


def test_a_folder_gives_its_training_and_dev_files(tmp_path):
    for name in ("train.conll", "dev.conll", "test.conll", "vocab-words.tsv", "train.py", ".train.conll.swp"):
        (tmp_path / name).touch()
    assert training_files([tmp_path, "dev.txt"]) == (
        [tmp_path / "train.conll", "dev.txt"],
        tmp_path / "dev.conll",
    )
    (tmp_path / "valid.txt").touch()
    with pytest.raises(NerkitError, match="2 dev files"):
        training_files([tmp_path])
    (tmp_path / "train.conll").unlink()
    with pytest.raises(NerkitError, match="no file in this folder"):
        training_files([tmp_path])
