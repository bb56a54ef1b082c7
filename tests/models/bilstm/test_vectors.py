import json
import random
import zlib

import numpy as np
import pytest
import safetensors.numpy
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from nerkit.config import Settings
from nerkit.errors import NerkitError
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
    table = 8 * np.eye(len(pieces) + len(added) + 1, dtype=np.int8)
    vectors = SubwordVectors(np.frombuffer(zlib.compress(splitter.to_str().encode()), np.uint8), table)
    encode = (splitter.compile() if hasattr(splitter, "compile") else splitter).encode
    rng = random.Random(0)
    words = ["".join([*rng.choices("aabbAé1-?.'", k=rng.randrange(5)), "b"]) for _ in range(300)]
    for word, vector in zip(words, vectors(Spellings(words)), strict=True):
        rows = table[encode(word).ids] / 8
        assert vector == pytest.approx(np.concatenate([rows[0], rows[-1], rows.mean(axis=0)]))
    assert vectors.covers(Spellings(["ab", "aab", "z"])).tolist() == [True, False, False]


BYTES = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
WORDS = {"type": "Split", "pattern": {"Regex": " ?\\w+| ?-"}, "behavior": "Isolated", "invert": False}


def byte_level_vectors(folder, table_name, **parts):
    """With the pieces a, -, Ġ, Ġa and Ġ-, where Ġ is a space."""
    vocabulary = {piece: number for number, piece in enumerate(["a", "-", "Ġ", "Ġa", "Ġ-"])}
    tokenizer = dict.fromkeys(["truncation", "padding", "normalizer", "post_processor", "decoder"])
    tokenizer |= {"version": "1.0", "added_tokens": [], "pre_tokenizer": BYTES}
    tokenizer["model"] = {"type": "BPE", "vocab": vocabulary, "merges": ["Ġ a", "Ġ -"]}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer | parts), "utf-8")
    safetensors.numpy.save_file({table_name: np.eye(5, dtype=np.float32)}, folder / "model.safetensors")
    return load_vectors(f"hf:{folder}", Spellings(["a"]), Settings(vector_width=4), "utf-8")


@pytest.mark.parametrize(
    ("table_name", "parts"),
    [
        ("wte.weight", {}),
        ("embeddings.word_embeddings.weight", {"pre_tokenizer": BYTES | {"add_prefix_space": True}}),
        ("model.embeddings.tok_embeddings.weight", {"normalizer": {"type": "NFC"}}),
        (
            "model.embed_tokens.weight",
            {"pre_tokenizer": {"type": "Sequence", "pretokenizers": [WORDS, BYTES | {"use_regex": False}]}},
        ),
    ],
    ids=["GPT-2", "RoBERTa with the space", "ModernBERT", "Llama 3"],
)
def test_a_byte_level_table_gives_a_word_the_pieces_that_it_has_after_a_space(tmp_path, table_name, parts):
    vectors = byte_level_vectors(tmp_path, table_name, **parts)
    first_and_last = vectors(Spellings(["a", "a-"]))[:, :8].reshape(4, 4)
    assert first_and_last == pytest.approx(vectors.table[[3, 3, 3, 1]] / 8)


def test_a_file_that_is_no_tokenizer_is_named(tmp_path):
    byte_level_vectors(tmp_path, "wte.weight")
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(NerkitError, match=r"tokenizer\.json: this is not a Hugging Face tokenizer"):
        load_vectors(f"hf:{tmp_path}", Spellings(["a"]), Settings(), "utf-8")
