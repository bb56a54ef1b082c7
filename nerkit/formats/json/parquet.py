"""Parquet files as records, with the label names that Hugging Face keeps in their metadata."""

import json
from pathlib import Path
from typing import Any

from nerkit.errors import NerkitError
from nerkit.formats.extra import optional_module
from nerkit.formats.json.records import Record
from nerkit.formats.options import ReadOptions
from nerkit.schemes import UNKNOWN


def parquet_records(path: str | Path, options: ReadOptions) -> list[Record]:
    """A row's number stands for its line. `--tag-names` overrules the file's own names."""
    parquet = optional_module("pyarrow.parquet", "a Parquet file", path)
    try:
        table = parquet.ParquetFile(Path(path)).read()
        rows = table.to_pylist()
        described = json.loads((table.schema.metadata or {}).get(b"huggingface", "{}"))
    except (OSError, ValueError, NotImplementedError) as error:
        raise NerkitError(
            f"this Parquet file cannot be read ({str(error)[:100]}); is it whole?", path
        ) from None
    features = {} if options.tag_names else (described.get("info") or {}).get("features") or {}
    return [Record(_named(row, features), str(path), number) for number, row in enumerate(rows, 1)]


def _named(value: Any, feature: Any) -> Any:
    """The value, with names for the numbers of each `ClassLabel` in it."""
    match feature, value:
        case {"_type": "ClassLabel", "names": list(names)}, int():
            return UNKNOWN if value < 0 else names[value] if value < len(names) else value
        case {"_type": "Value"} | {"feature": {"_type": "Value"}}, _:
            return value
        case (({"_type": str(), "feature": inner} | [inner]), list()):
            return [_named(item, inner) for item in value]
        case {"_type": str(), "feature": dict(fields)}, dict():  # stored as a list for each field
            return {key: _named(items, [fields.get(key)]) for key, items in value.items()}
        case dict(), dict():
            return {key: _named(item, feature.get(key)) for key, item in value.items()}
    return value
