import gzip
import struct

import numpy as np
import pytest

from nerkit import NerkitError
from nerkit.formats.vector_files import vector_blocks

WORDS = ["oslo", "new york", "a\u00a0b", "\u3000"]
ROWS = "oslo 0.1 0.2 \nnew york 0.3 0.4\na\u00a0b 0.5 0.6\n\u3000 0.7 0.8\n"
NUMBERS = np.arange(1, 9).reshape(4, 2) / 10


def read(path, content):
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    blocks = list(vector_blocks(path, "utf-8"))
    return [word for words, _ in blocks for word in words], np.vstack([vectors for _, vectors in blocks])


def binary(rows, count=2, end=b"\n"):
    return b"%d 2\n" % count + b"".join(
        word.encode() + b" " + struct.pack("<2f", *row) + end for word, row in rows
    )


@pytest.mark.parametrize("name", ["v.txt", "v.vec.gz", "v.bin"])
@pytest.mark.parametrize(
    "text",
    [ROWS, "4 2\n" + ROWS, ROWS.replace("\n", "\r"), "\ufeff4 2\n" + ROWS.replace("\n", "\r\n") + "\r\n"],
)
def test_words_may_hold_spaces_with_or_without_a_header(tmp_path, name, text):
    words, vectors = read(tmp_path / name, text.encode())
    assert words == WORDS
    assert vectors == pytest.approx(NUMBERS)


@pytest.mark.parametrize("name", ["v.bin", "v.bin.gz", "v"])
@pytest.mark.parametrize("end", [b"\n", b""])
def test_binary_word2vec_is_read(tmp_path, name, end):
    words, vectors = read(tmp_path / name, binary([("oslo", (0.5, 1)), ("北京", (2, -3))], end=end))
    assert (words, vectors.tolist()) == (["oslo", "北京"], [[0.5, 1], [2, -3]])


@pytest.mark.parametrize("row", ["x nan 1", "x 1", "x one two", "x 1e99 1", "x"])
def test_a_bad_row_is_an_error_with_its_line(tmp_path, row):
    with pytest.raises(NerkitError, match=r"v.txt:5: this is not a word followed by 2 finite numbers"):
        read(tmp_path / "v.txt", f"{ROWS}{row}\n".encode())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.bin", binary([("a", (1, 2))]), "promises 2 vectors, but 1"),
        ("v.bin", binary([("a", (1, 2)), ("b", (1, np.nan))]), "vector 2 holds"),
        ("v.bin", struct.pack("<3i", 793712314, 12, 300), "a fastText model.*the .vec file"),
        ("v.txt", b"", "no vectors"),
        ("v.txt", b"Oslo B-LOC\n", "is it a vector file"),
    ],
)
def test_a_file_that_is_cut_short_or_holds_something_else_is_refused(tmp_path, name, content, message):
    with pytest.raises(NerkitError, match=message):
        read(tmp_path / name, content)
