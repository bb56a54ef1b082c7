import pytest

from nerkit.documents import sentences_of
from nerkit.errors import NerkitError
from nerkit.formats.options import ReadOptions
from nerkit.formats.reading import read_corpus, read_gold_and_predicted, read_predictions

OUTER, INNER, NONE = "B-ORG I-ORG I-ORG B-LOC", "B-LOC O B-ORG O", "O O O O"
OTHER = "B-ORG I-ORG I-ORG O"
FLAT = [(0, 3, "ORG"), (3, 4, "LOC")]
NESTED = [(0, 3, "ORG"), (0, 1, "LOC"), (2, 3, "ORG"), (3, 4, "LOC")]


def table(*columns):
    return "".join(
        f"w{i} {' '.join(tags)}\n" for i, tags in enumerate(zip(*map(str.split, columns), strict=True))
    )


def spans(corpus):
    return [span[:3] for sentence in sentences_of(corpus.documents) for span in sentence.spans]


@pytest.fixture(params=["one file", "two files", "added column"])
def pair(request, saved):
    def read_both(gold, predicted, strict=False):
        if request.param == "one file":
            return read_gold_and_predicted(saved(table(*gold, *predicted)), strict=strict)
        corpus = read_corpus(saved(table(*gold)))
        columns = predicted if request.param == "two files" else [*gold, *predicted]
        return corpus, read_predictions(saved(table(*columns)), corpus, strict=strict)

    return read_both


@pytest.mark.parametrize(
    ("gold", "predicted", "gold_spans", "predicted_spans"),
    [
        (["O B-ORG I-ORG"], ["O I-ORG I-ORG"], [(1, 3, "ORG")], [(1, 3, "ORG")]),
        (["B-LOC M-LOC E-LOC"], ["B-LOC O E-ORG"], [(0, 3, "LOC")], [(0, 1, "LOC"), (2, 3, "ORG")]),
        (["B-home-city"], ["B-work-city"], [(0, 1, "home-city")], [(0, 1, "work-city")]),
        (["NOUN VERB"], ["NOUN ADJ"], [(0, 1, "NOUN"), (1, 2, "VERB")], [(0, 1, "NOUN"), (1, 2, "ADJ")]),
        (["NOUN"], ["VERB"], [(0, 1, "NOUN")], [(0, 1, "VERB")]),
        (["ORG O"], ["ORG ORG"], [(0, 1, "ORG")], [(0, 2, "ORG")]),
        (["B_PER I_PER"], ["B_PER I_PER"], [(0, 2, "PER")], [(0, 2, "PER")]),
        (["B-PER I-PER"], ["B-PER O"], [(0, 2, "PER")], [(0, 1, "PER")]),
        (["B-PER E-PER"], ["B-PER I-PER"], [(0, 2, "PER")], [(0, 2, "PER")]),
        ([NONE], [OUTER], [], FLAT),
        ([OUTER], [NONE], FLAT, []),
        ([OTHER], [OUTER, INNER], [(0, 3, "ORG")], NESTED),
        ([OTHER], [OUTER, NONE], [(0, 3, "ORG")], FLAT),
        ([OUTER, INNER], [OUTER], NESTED, FLAT),
        ([OUTER, INNER], [NONE], NESTED, []),
        ([OUTER, INNER], [OUTER, INNER], NESTED, NESTED),
        ([OUTER, INNER], [OUTER, NONE], NESTED, FLAT),
        ([OUTER, INNER], [NONE, NONE], NESTED, []),
        (["NN NN NN NN", "B-NP I-NP I-NP B-NP", OUTER], [NONE], FLAT, []),
    ],
)
def test_gold_and_predicted_columns_are_told_apart(pair, gold, predicted, gold_spans, predicted_spans):
    assert list(map(spans, pair(gold, predicted))) == [gold_spans, predicted_spans]


def test_an_illegal_prediction_is_reported_and_strictly_left_out(pair):
    _, predicted = pair(["O B-ORG I-ORG"], ["O I-ORG I-ORG"], strict=True)
    assert spans(predicted) == []
    assert [(problem.kind, problem.line) for problem in predicted.problems] == [("illegal transition", 2)]


def test_predictions_are_iob1_only_where_gold_is(pair):
    _, predicted = pair(["I-ORG B-ORG"], ["I-ORG I-ORG"], strict=True)
    assert (spans(predicted), predicted.problems) == ([(0, 2, "ORG")], [])


@pytest.mark.parametrize(
    "columns", [[OUTER], [OUTER, INNER], ["NN NN NN NN", OUTER], ["B-NP I-NP I-NP B-NP", OUTER], ["NN VB"]]
)
def test_a_file_without_predictions_asks_for_some(saved, columns):
    with pytest.raises(NerkitError, match="--model or --pred"):
        read_gold_and_predicted(saved(table(*columns)))


def test_two_named_columns_are_gold_and_predicted(saved):
    gold, predicted = read_gold_and_predicted(saved(table(OUTER, INNER)), ReadOptions(tag_columns=(2, 3)))
    assert (spans(gold), spans(predicted)) == (FLAT, NESTED[1:3])


@pytest.mark.parametrize("added", [NONE, "B-LOC O O O"])
def test_golds_named_column_is_not_taken_for_the_prediction(saved, added):
    options = ReadOptions(tag_columns=(2,))
    gold = read_corpus(saved(table(OUTER, "a b c d")), options)
    predicted = read_predictions(saved(table(OUTER, "a b c d", added)), gold, options)
    assert spans(predicted) == [(0, 1, "LOC")] * (added != NONE)


def test_predictions_added_to_ragged_rows_are_found(read, saved):
    rows = ["1\tAl\tB-PER\t-\tann", "2\tsaw\tO", "3\tBo\tB-PER"]
    gold = read("\n".join(rows))
    tagged = "\n".join(f"{row}\t{tag}" for row, tag in zip(rows, ["B-LOC", "O", "B-PER"], strict=True))
    assert spans(read_predictions(saved(tagged), gold)) == [(0, 1, "LOC"), (2, 3, "PER")]


@pytest.mark.parametrize("gap", ",\t ")
@pytest.mark.parametrize(
    ("gold", "predicted"), [("gold", "pred"), ("y_true", "y_pred"), ("label", "predicted_label")]
)
@pytest.mark.parametrize("template", ["{0},{1},{2}\n", "{0},{2},{1}\n"])
def test_a_header_says_which_column_is_predicted(saved, template, gap, gold, predicted):
    rows = [("token", gold, predicted), ("Al", "B-PER", "O"), ("Oslo", "O", "B-LOC")]
    path = saved("".join(template.format(*row) for row in rows).replace(",", gap))
    truth, beside = read_gold_and_predicted(path)
    assert spans(truth) == [(0, 1, "PER")]
    assert spans(beside) == spans(read_predictions(path, truth)) == [(1, 2, "LOC")]


def test_a_json_key_says_which_list_is_predicted(saved):
    path = saved([{"tokens": ["Al", "Oslo"], "predictions": ["O", "B-LOC"], "labels": ["B-PER", "O"]}])
    truth, beside = read_gold_and_predicted(path)
    assert spans(truth) == [(0, 1, "PER")]
    assert spans(beside) == spans(read_predictions(path, truth)) == [(1, 2, "LOC")]


def test_a_flag_for_predicates_is_not_a_prediction(saved):
    gold, predicted = read_gold_and_predicted(saved("word,pred,a,b\nAl,0,B-ARG0,O\nran,1,B-V,B-V\n"))
    assert (spans(gold), spans(predicted)) == ([(0, 1, "ARG0"), (1, 2, "V")], [(1, 2, "V")])


def test_predictions_are_not_scored_against_themselves(saved):
    with pytest.raises(NerkitError, match="no column that is plainly gold"):
        read_gold_and_predicted(saved("word,pred\nAl,B-PER\n"))


@pytest.mark.parametrize("gold", [[[0, 2, "PER"]], ["B-PER", "O"]])
def test_a_named_json_key_is_gold_and_the_entities_beside_it_are_predicted(saved, gold):
    path = saved([{"text": "Al Oslo", "tokens": ["Al", "Oslo"], "mine": gold, "entities": [[3, 7, "LOC"]]}])
    options = ReadOptions(tag_columns=("mine",))
    truth = read_corpus(path, options)
    assert spans(truth) == [(0, 1, "PER")]
    assert spans(read_predictions(path, truth, options)) == [(1, 2, "LOC")]
