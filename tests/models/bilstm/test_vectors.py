import random
import zlib

import numpy as np
import pytest
import safetensors.numpy
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from nerkit.config import Settings
from nerkit.models.bilstm.features.keys import Spellings
from nerkit.models.bilstm.features.vectors import SubwordVectors
from nerkit.training.pretrained import load_vectors


@pytest.mark.parametrize(("lowercase", "added"), [(False, []), (True, []), (False, ["bb"])])
def test_a_word_has_the_pieces_that_its_tokenizer_gives(lowercase, added):
    pieces = ["[UNK]", "-", "ab", *"abAé1", *(f"##{letter}" for letter in "abé1")]
    splitter = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(pieces)}, unk_token="[UNK]"))
    splitter.normalizer = normalizers.BertNormalizer(lowercase=lowercase)
    splitter.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    splitter.add_tokens(added)
    table = 8 * np.eye(splitter.get_vocab_size() + 1, dtype=np.int8)
    vectors = SubwordVectors(np.frombuffer(zlib.compress(splitter.to_str().encode()), np.uint8), table)
    rng = random.Random(0)
    words = ["".join([*rng.choices("aabbAé1-?.'", k=rng.randrange(5)), "b"]) for _ in range(300)]
    for word, vector in zip(words, vectors(Spellings(words)), strict=True):
        rows = table[splitter.encode(word).ids] / 8
        assert vector == pytest.approx(np.concatenate([rows[0], rows[-1], rows.mean(axis=0)]))


def test_a_byte_level_table_gives_a_word_the_vector_that_it_has_after_a_space(tmp_path):
    splitter = Tokenizer(models.BPE({"a": 0, "b": 1, "Ġ": 2, "Ġa": 3}, [("Ġ", "a")]))
    splitter.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    splitter.save(str(tmp_path / "tokenizer.json"))
    safetensors.numpy.save_file({"wte.weight": np.eye(4, dtype=np.float32)}, tmp_path / "model.safetensors")
    vectors = load_vectors(f"hf:{tmp_path}", Spellings(["a"]), Settings(vector_width=3), "utf-8")
    assert vectors(Spellings(["a"]))[0, :3] == pytest.approx(vectors.table[3] / 8)
