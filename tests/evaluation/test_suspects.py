import json

import pytest

from nerkit.api.evaluate import evaluate
from nerkit.views.report import report_page
from nerkit.views.terminal import evaluation_text

RIGHT, MISSED, UNSURE = ("X", "X", 0.9), ("X", None, 0), ("X", "X", 0.5)
DOUBTS = [("X", "Y", 0.9), (None, "X", 0.95), (None, "X", 0.2), (None, "MISC", 0.99), ("Y", "Y", 1.0)]


@pytest.fixture
def scored(tmp_path):
    """Evaluate texts of one word, from each one's gold label, predicted label and score."""

    def run(rows):
        for side, name in enumerate(["gold", "pred"]):
            entities = (
                [{"start": 0, "end": 1, "label": row[side], "score": row[2]}] if row[side] else []
                for row in rows
            )
            lines = [json.dumps({"text": "a", "entities": each}) for each in entities]
            (tmp_path / name).write_text("\n".join(lines))
        return evaluate(tmp_path / "gold", pred=tmp_path / "pred")

    return run


def test_a_good_models_confident_mistakes_cast_doubt_on_gold_the_surest_first(scored):
    result = scored(DOUBTS + [RIGHT] * 20)
    assert [each["line"] for each in result.as_dict()["likely_labelling_errors"]] == [2, 1]
    assert "Likely labelling errors" in evaluation_text(result, details=True)


@pytest.mark.parametrize("others", [[RIGHT] * 20 + [MISSED] * 30, [RIGHT] * 3 + [UNSURE] * 20])
def test_a_model_that_is_weak_or_too_sure_of_itself_casts_none(scored, others):
    result = scored(DOUBTS + others)
    assert result.as_dict()["likely_labelling_errors"] == []
    for report in evaluation_text(result, details=True), report_page(result):
        assert "not good enough" in report
        assert "Likely labelling errors" not in report
