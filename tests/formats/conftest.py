import json

import pytest

from nerkit.documents import sentences_of
from nerkit.formats.options import ReadOptions
from nerkit.formats.reading import read_corpus


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Saves text, bytes or a list of JSON records, and gives the path."""
    folder = tmp_path_factory.mktemp("files")

    def save(content, name="data.txt"):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="module")
def read(saved):
    return lambda content, **options: read_corpus(saved(content), ReadOptions(**options))


@pytest.fixture(scope="session")
def shown():
    """A corpus's sentences, with each entity written as `[Dana Reyes:PER]`."""

    def show(sentence):
        words = list(sentence.tokens)
        for span in reversed(sentence.spans):
            words[span.start] = "[" + words[span.start]
            words[span.end - 1] += f":{span.label}]"
        return " ".join(words)

    return lambda corpus: [show(sentence) for sentence in sentences_of(corpus.documents)]
