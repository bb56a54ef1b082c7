import pytest

from nerkit.api.evaluate import evaluate


@pytest.fixture
def tag_file(tmp_path):
    """Write sentences of tags to a column file, with made-up tokens."""

    def write(name, sentences):
        blocks = ("".join(f"w{i} {tag}\n" for i, tag in enumerate(tags.split())) for tags in sentences)
        (tmp_path / name).write_text("\n".join(blocks), "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def score(tag_file):
    """Evaluate predicted tags against gold ones. A `|` ends a sentence."""

    def run(gold, predicted, **settings):
        files = tag_file("gold", gold.split("|")), tag_file("pred", predicted.split("|"))
        return evaluate(files[0], pred=files[1], **settings)

    return run
