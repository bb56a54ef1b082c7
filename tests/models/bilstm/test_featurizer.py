import numpy as np
import pytest

from nerkit.documents import Document, Sentence
from nerkit.models.bilstm.features.featurizer import Featurizer
from nerkit.models.bilstm.features.keys import Index, Spellings, hashed
from nerkit.text.batch import MEMORY_TOKENS, Batch
from nerkit.training.pretrained import load_lexicon


def test_an_index_is_a_dictionary_that_grows_without_moving_its_rows():
    rng = np.random.default_rng(0)
    keys = rng.permutation(300).astype(np.uint64)
    index = Index.of(keys[:100], np.arange(1, 101)).grown(keys[50:200])
    assert index[keys.reshape(30, 10)].ravel().tolist() == [*range(1, 201), *[0] * 100]


def test_full_width_and_half_width_forms_share_their_keys():
    wide, narrow = (Featurizer(False, True).word_keys(Spellings([word])) for word in ("ＡＢＣ１", "ABC1"))
    assert wide.tolist() == narrow.tolist()


def test_a_long_document_is_remembered_in_bounded_passages():
    batch = Batch.of([Document([Sentence(["a"] * 100)] * 100), Document([Sentence(["a"])])])
    assert np.bincount(batch.passages, batch.lengths).max() <= MEMORY_TOKENS
    assert batch.passages[-1] != batch.passages[-2]


@pytest.mark.parametrize("seed", range(5))
def test_the_lexicon_gives_the_longest_word_from_through_and_to_each_character(tmp_path, seed):
    rng = np.random.default_rng(seed)
    words = {"".join(rng.choice(list("山水人"), rng.integers(2, 6))) for _ in range(25)}
    (tmp_path / "words").write_text("\n".join(f"{word} 3 n" for word in words), "utf-8")
    text, room = "".join(rng.choice(list("山水人"), 40)), np.tile(np.arange(10, 0, -1), 4)
    found, _ = load_lexicon([tmp_path / "words"], [], "utf-8").match(Spellings(list(text)).lower[:, 0], room)
    matches = [(a, b) for a in range(40) for b in range(a, a + room[a] + 1) if text[a:b] in words]
    for place in range(40):
        slots = [[], [], []]
        for a, b in matches:
            if a <= place < b:
                slots[0 if place == a else 2 if place == b - 1 else 1].append(text[a:b])
        for key, options in zip(found[:, place], slots, strict=True):
            longest = [word for word in options if len(word) == max(map(len, options))] or [""]
            assert key in hashed(Spellings(longest).codes)


@pytest.mark.parametrize("count", [10, 5000])
def test_an_index_finds_what_a_dictionary_does(count):
    rng = np.random.default_rng(0)
    close = np.arange(50, dtype=np.uint64)
    keys = np.concatenate([rng.integers(2**64, size=3000, dtype=np.uint64), close, ~close])
    listed = rng.permutation(keys)[:2000]
    rows, asked = dict(zip(listed.tolist(), range(1, 2001), strict=True)), rng.choice(keys, count)
    found = Index.of(listed, np.arange(1, 2001))[asked]
    assert found.tolist() == [rows.get(key, 0) for key in asked.tolist()]
