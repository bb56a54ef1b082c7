import pytest

from nerkit.api.evaluate import evaluate

# Tokens with their gold and predicted tags: a wrong label, a wrong boundary, a miss and a success.
BOTH = """\
Jordan B-PER B-LOC
scored O O

Acme B-ORG B-ORG
Labs I-ORG O

北 B-LOC O
京 I-LOC O

Dana B-PER B-PER
"""


@pytest.fixture
def evaluated(tmp_path, monkeypatch):
    """Evaluate `BOTH`, with more lines at its end."""
    monkeypatch.chdir(tmp_path)

    def run(more="", **settings):
        (tmp_path / "both.txt").write_text(BOTH + more, "utf-8")
        return evaluate("both.txt", **settings)

    return run
