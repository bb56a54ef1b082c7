"""Files that are not text, known by their first bytes, so that a message can name them."""

import os
import re
from pathlib import Path

PARQUET = "a Parquet file"
DOC_BIN = "a .spacy file"
_LABELLED = "`preprocess`, `train` and `eval` read it by its path; for other uses, save it as JSONL"
_SAVE = "save it as CSV or as plain text first"
_UNPACK = "unpack it first"

_KINDS = [
    (rb"PAR1[\x00-\x1f]", PARQUET, _LABELLED),
    (rb"x\x9c", DOC_BIN, _LABELLED),  # spaCy's DocBin is one zlib stream
    (rb"\xba\x16\x4f\x2f", "a fastText model", "use the .vec file that is published with it"),
    (rb"ARROW1\0|\xff{4}", "an Arrow file", "save the data set with to_parquet or to_json first"),
    (rb"%PDF-\d\.\d[\r\n%]", "a PDF file", "extract its text first, as pdftotext does"),
    (rb"PK\x03\x04", "an office document or a zip archive", f"{_SAVE}, or unpack it"),
    (rb"\xd0\xcf\x11\xe0|\{\\rtf1", "an office document", _SAVE),
    (rb"\x1f\x8b\x08", "a gzip file", f"end its name in .gz, or {_UNPACK}"),
    (rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|(?s:.{257})ustar[\0 ][0 ]", "an archive", _UNPACK),
]


def binary_kind(opening: bytes) -> tuple[str, str] | None:
    """What a file that begins so is, and what to do with it."""
    return next(((kind, advice) for pattern, kind, advice in _KINDS if re.match(pattern, opening)), None)


def kind_of_file(path: str | Path) -> str | None:
    """A pipe is not looked at, since that would take its first bytes away."""
    if str(path) == "-" or not Path(path).is_file() or not os.access(path, os.R_OK):
        return None
    with Path(path).open("rb") as file:
        found = binary_kind(file.read(8))
    return found[0] if found else None
