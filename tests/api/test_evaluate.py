import json
from dataclasses import dataclass, replace

import pytest

from nerkit.api.evaluate import evaluate
from nerkit.documents import Span
from nerkit.errors import NerkitError
from nerkit.text.tokenizer import Tokenizer

GOLD = "Dana NNP B-PER\nmet VBD O\nAl NNP B-PER\nZed NNP I-PER\nin IN O\nOslo NNP B-PER\n\nZed NNP B-PER\n"


@dataclass
class Capitals:
    """A tagger with known answers: each capitalised word, or given a column each NNP, is a PER."""

    task: str = "entities"
    extra_columns: tuple = ()
    history = ({"epoch": 1, "loss": 2.0, "dev": 0.5}, {"epoch": 2, "loss": 1.0, "dev": 0.7})

    def predict(self, documents):
        return [replace(each, sentences=list(map(self.tag, each.sentences))) for each in documents]

    def analyse(self, texts):
        return self.predict(Tokenizer(keep_hyphens=True).split(texts))

    def tag(self, sentence):
        assert not sentence.spans and len(sentence.columns) == len(self.extra_columns)
        named = (
            map("NNP".__eq__, sentence.columns[0])
            if self.extra_columns
            else map(str.istitle, sentence.tokens)
        )
        return sentence.with_spans([Span(i, i + 1, "PER", 0.9) for i, name in enumerate(named) if name])

    def coverage(self, words):
        return [word in ("Dana", "Zed") for word in words], [word in ("Dana", "Al", "Oslo") for word in words]


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "gold.conll").write_text(GOLD)
    return tmp_path / "gold.conll"


def test_entities_are_grouped_by_what_the_model_knows_of_all_their_words(gold):
    groups = evaluate(gold, Capitals()).word_groups
    assert groups == {"IV": (1, 1, 1), "OOTV": (1, 2, 1), "OOEV": (1, 2, 1), "OOBV": (1, 0, 0)}


def test_each_of_two_models_gets_the_columns_that_it_needs(gold):
    gold.write_text(GOLD.replace("Oslo", "oslo"))
    result = evaluate(gold, Capitals(), against=Capitals(extra_columns=(2,)))
    assert (result.total.correct, result.rival.total.correct) == (2, 3)


def test_a_models_tokenising_mistakes_count_on_raw_text(tmp_path):
    entities = [{"start": start, "end": end, "label": "PER"} for start, end in [(0, 4), (9, 11)]]
    (tmp_path / "gold.jsonl").write_text(json.dumps({"text": "Dana met Al-Zed", "entities": entities}))
    result = evaluate(tmp_path / "gold.jsonl", Capitals())
    assert result.total == (2, 2, 1)
    assert result.mistakes[0].sides == (("Al", "PER"), ("Al-Zed", "PER"))


def test_an_entity_model_is_not_scored_on_parts_of_speech(gold):
    gold.write_text("Dana NOUN\nleft VERB\n")
    with pytest.raises(NerkitError, match="this file labels tokens, but the model labels entities"):
        evaluate(gold, Capitals())


def test_the_report_of_a_model_has_its_learning_curve_calibration_and_unknown_words(gold, tmp_path):
    evaluate(gold, Capitals(), report=tmp_path / "new" / "report.html")
    page = (tmp_path / "new" / "report.html").read_text("utf-8")
    for part in "epoch 2: F1 70.00", "5 predictions: mean score 0.90, 60% correct", "new, no vector (OOBV)":
        assert part in page


def test_a_report_never_overwrites_data(gold):
    with pytest.raises(NerkitError, match="not overwritten"):
        evaluate(gold, pred=gold, report=gold)
    assert gold.read_text() == GOLD


def test_requests_that_contradict_themselves_are_refused(gold):
    with pytest.raises(NerkitError, match="not both"):
        evaluate(gold, "model", gold)
    with pytest.raises(NerkitError, match="only once"):
        evaluate("-", pred="-")
    for report in ("-", gold.parent):
        with pytest.raises(NerkitError, match="give it a name"):
            evaluate(gold, pred=gold, report=report)


def test_a_mistyped_rival_file_is_not_taken_for_a_model(gold):
    with pytest.raises(NerkitError, match=r"old\.conll: cannot read this file"):
        evaluate(gold, pred=gold, against="old.conll")


def test_a_label_is_renamed_on_every_side_before_labels_are_chosen(gold):
    gold.write_text("Dana B-PERSON\nin O\nOslo B-GPE\n")
    assert "--rename" in evaluate(gold, Capitals()).problems[0].message
    for rename, label in ({"PERSON": "PER"}, "PER"), ({"PER": "PERSON"}, "PERSON"):
        result = evaluate(gold, Capitals(), against=Capitals(), rename=rename, labels=[label])
        assert result.labels == result.rival.labels == {label: (1, 2, 1)}
    with pytest.raises(NerkitError, match="no label is called 'Person'; the labels are GPE, PER, PERSON"):
        evaluate(gold, Capitals(), rename={"Person": "PER"})


def test_rules_join_the_first_model_and_not_its_rival(gold):
    gold.write_text("We O\nleft O\nOslo B-LOC\non O\nFriday B-DATE\n")
    result = evaluate(gold, rules=["numbers"], against="en")
    assert (result.total, result.rival.total) == ((2, 2, 2), (2, 1, 1))
    with pytest.raises(NerkitError, match="--rules goes with a model"):
        evaluate(gold, pred=gold, rules=["numbers"])
