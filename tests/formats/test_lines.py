import gzip
import os
from itertools import chain
from types import SimpleNamespace

import pytest

from nerkit.errors import NerkitError
from nerkit.formats.lines import TextFile


def lines(path, encoding="utf-8"):
    return list(chain.from_iterable(TextFile(path, encoding).lines()))


def test_only_a_line_feed_ends_a_line(saved):
    assert lines(saved("\ufeffa\u2028b\x85c\x0c\r\n\nd\re")) == ["a\u2028b\x85c\x0c", "", "d\re"]


def test_characters_and_line_ends_may_straddle_reads(saved):
    expected = ["王" * length for length in (21844, 1, 50_000, 0, 3)]
    assert lines(saved("xxx" + "\r\n".join(expected))) == ["xxx" + expected[0], *expected[1:]]


def test_gzip_files_are_unpacked(saved):
    assert lines(saved(gzip.compress("Tromsø\n".encode("cp1252")), "a.gz"), "cp1252") == ["Tromsø"]


def test_a_pipe_gives_each_line_as_it_comes(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as source, os.fdopen(writing, "wb", buffering=0) as sink:
        monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=source))
        batches = TextFile("-").lines()
        sink.write(b"one\ntw")
        assert next(batches) == ["one"]
        sink.write(b"o\n")
        assert next(batches) == ["two"]


@pytest.mark.parametrize(
    ("content", "name", "encoding", "message"),
    [
        (b"a\nb\nTroms\xf8\n", "a.txt", "utf-8", r"a\.txt:3: .*--encoding"),
        ("王".encode()[:2], "a.txt", "utf-8", r"a\.txt:1: .*--encoding"),
        (b"PK\x03\x04\xff", "a.xlsx", "utf-8", "save it as CSV"),
        (b"%PDF-1.7\n%\xe2\xe3", "a.txt", "cp1252", "a PDF file"),
        (gzip.compress(b"a"), "a.txt", "utf-8", "a gzip file"),
        ("Oslo is cold".encode("utf-16-le"), "a.txt", "utf-8", "--encoding"),
        (b"a", "a.txt", "klingon", "unknown encoding"),
        (b"a", "a.txt", "base64", "unknown encoding"),
        (b"plain", "a.gz", "utf-8", r"a\.gz: .*gzip"),
        (gzip.compress(b"some words\n" * 100)[:-12], "a.gz", "utf-8", r"a\.gz: .*gzip"),
    ],
)
def test_bytes_that_are_not_text_are_refused(saved, content, name, encoding, message):
    with pytest.raises(NerkitError, match=message):
        lines(saved(content, name), encoding)
