import json

import pytest

from nerkit.errors import NerkitError

TEXT = "Dana Reyes saw Oslo"
SHOWN = ["[Dana Reyes:PER] saw [Oslo:LOC]"]
TRIPLES = [[0, 10, "PER"], [15, 19, "LOC"]]
SPANS = [{"start": start, "end": end, "label": label} for start, end, label in TRIPLES]
VALUES = [
    {"start": start, "end": end, "text": TEXT[start:end], "labels": [label]} for start, end, label in TRIPLES
]
RESULT = [*({"type": "labels", "value": value} for value in VALUES), {"type": "relation"}]
RECORDS = {
    "nerkit": {"text": TEXT, "entities": SPANS},
    "spaCy": {"text": TEXT, "ents": SPANS, "spans": {}, "tokens": [{"id": 0, "start": 0, "end": 4}]},
    "spaCy span groups": {"text": TEXT, "ents": [], "spans": {"sc": SPANS}},
    "spaCy pairs": [TEXT, {"entities": TRIPLES}],
    "Prodigy": {"text": TEXT, "spans": [{**span, "token_end": 1} for span in SPANS], "answer": "accept"},
    "doccano": {"id": 1, "text": TEXT, "label": TRIPLES, "Comments": []},
    "old doccano": {"id": 1, "data": TEXT, "labels": TRIPLES},
    "doccano relations": {
        "text": TEXT,
        "entities": [
            {"id": 1, "start_offset": a, "end_offset": b, "label": label} for a, b, label in TRIPLES
        ],
    },
    "Label Studio": {"data": {"body": TEXT}, "annotations": [{"result": RESULT}], "predictions": []},
    "Label Studio minimal": {"text": TEXT, "ner": VALUES, "annotator": 1},
    "Hugging Face": {
        "tokens": TEXT.split(),
        "ner_tags": ["B-PER", "I-PER", "O", "B-LOC"],
        "pos_tags": [2, 2, 5, 2],
    },
    "data frame": {
        "text": TEXT,
        "entities": [{"start": str(a), "end": float(b), "label": c} for a, b, c in TRIPLES],
    },
}


def kinds(corpus):
    return [(problem.kind, problem.line) for problem in corpus.problems]


@pytest.mark.parametrize("tool", RECORDS)
def test_each_tools_records_are_read_as_lines_or_as_a_list(read, shown, tool):
    records = [RECORDS[tool]] * 2
    for content in (
        records,
        json.dumps(records),
        json.dumps(records, indent=2),
        json.dumps(records[0], indent=1) * 2,
    ):
        corpus = read(content)
        assert (shown(corpus), corpus.problems) == (SHOWN * 2, [])


@pytest.mark.parametrize("token", ["{", "[", '{"', "[]", "{}"])
def test_a_column_file_may_begin_with_a_bracket(read, shown, token):
    assert shown(read(f'{token}\tO\n"\tO\nAl\tB-PER\n')) == [f'{token} " [Al:PER]']


def test_numbered_tags_need_their_names(read, shown):
    records = [{"tokens": [], "ner_tags": []}, {"tokens": ["Al", "left", "x"], "ner_tags": [1, 0, -100]}]
    with pytest.raises(NerkitError, match=r":2: .*--tag-names"):
        read(records)
    corpus = read(records, tag_names=("O", "B-PER"))
    assert (shown(corpus), corpus.documents[0].sentences[0].unknown) == (["[Al:PER] left x"], [2])


def test_a_span_off_token_edges_is_kept_and_the_rest_is_unknown(read, shown):
    corpus = read([{"text": "", "entities": []}, {"text": "Oslo is cold", "entities": [[0, 3, "LOC"]]}])
    assert shown(corpus) == ["[Osl:LOC] o is cold"]
    assert corpus.documents[1].sentences[0].unknown == [1]
    assert kinds(corpus) == [("span off token edges", 2)]
    assert "'Osl'" in corpus.problems[0].message


def test_an_entity_is_never_cut_by_a_sentence_break(read, shown):
    corpus = read([{"text": "We saw Stop! Go Home. It was dull.", "entities": [[7, 20, "FILM"]]}])
    assert shown(corpus) == ["We saw [Stop ! Go Home:FILM] .", "It was dull ."]


def test_every_repair_is_reported(read, shown):
    spans = [[0, 5, "PER"], [10, 11, "X"], [15, 19, "LOC"], [15, 19, "LOC"]]
    corpus = read([{"text": TEXT, "entities": spans}, {"text": "Hi"}])
    assert shown(corpus) == ["[Dana:PER] Reyes saw [Oslo:LOC]", "Hi"]
    assert kinds(corpus) == [
        ("span with outer spaces", 1),
        ("empty span", 1),
        ("repeated span", 1),
        ("record without labels", 2),
    ]


def test_a_span_labelled_o_is_not_an_entity(read, shown):
    records = [{"text": "Al left", "label": [[0, 2, "PER"], [3, 7, "O"]]}]
    corpus = read(records)
    assert (shown(corpus), kinds(corpus)) == (["[Al:PER] left"], [("stray tag", 1)])
    assert shown(read(records, task="tokens")) == ["[Al:PER] [left:O]"]


def test_nested_and_crossing_spans_are_kept(read):
    spans = [[0, 4, "ORG"], [0, 10, "ORG"], [6, 10, "ORG"], [8, 12, "X"]]
    corpus = read([{"text": "复旦大学附属华山医院门口", "entities": spans}])
    assert sorted(list(entity[:3]) for entity in corpus.documents[0].entities()) == spans
    assert kinds(corpus) == [("crossing spans", 1)]


@pytest.mark.parametrize(
    "fields",
    [
        {"label": [[5, 9, "LOC"]]},
        {"label": [[3, 7, "LOC"]]},
        {"entities": [[3, 7, "LOC"]]},
        {"label": [{"start": 5, "end": 9, "text": "Oslo", "labels": ["LOC"]}]},
    ],
)
def test_offsets_in_utf16_units_become_code_points(read, fields):
    (document,) = read([{"text": "😀😀 Oslo is cold", **fields}]).documents
    assert [entity[:4] for entity in document.entities()] == [(3, 7, "LOC", "Oslo")]


def test_naming_a_tools_own_key_changes_nothing(read, shown):
    assert shown(read([RECORDS["Label Studio"]], tag_columns=("annotations",))) == SHOWN
    doccano = {"text": "😀😀 Oslo is cold", "label": [[5, 9, "LOC"]]}
    (document,) = read([doccano], tag_columns=("label",)).documents
    assert [entity.text for entity in document.entities()] == ["Oslo"]


def test_texts_that_nobody_annotated_are_not_learnt_as_outside(read, shown):
    skipped = [
        {"text": "no", "answer": "reject"},
        {"text": "no", "answer": "ignore"},
        {"data": {"text": "no"}, "annotations": []},
        {"data": {"text": "no"}, "annotations": [{"result": [], "was_cancelled": True}]},
    ]
    corpus = read([*skipped, {"text": "yes", "answer": "accept"}])
    assert shown(corpus) == ["yes"]
    assert kinds(corpus) == [("skipped record", line) for line in (1, 2, 3, 4)] + [("no entities", 0)]


def test_a_yes_or_no_answer_says_nothing_of_other_tokens(read):
    corpus = read([{"text": TEXT, "spans": SPANS[:1], "answer": "accept", "_view_id": "ner"}])
    assert corpus.documents[0].sentences[0].unknown == [2, 3]


@pytest.mark.parametrize("tool", ["nerkit", "Hugging Face"])
def test_a_record_can_declare_its_labels(read, tool):
    corpus = read([{**RECORDS[tool], "annotates": ["PER", "LOC"]}, RECORDS[tool]])
    assert [document.annotates for document in corpus.documents] == [{"PER", "LOC"}, None]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "Al", "entities": [', "not valid JSON"),
        ("{'text': 'Al'}", "not valid JSON"),
        ('"Al"', "not a record"),
        ('{"body": "Al", "entities": []}', 'no "text"'),
        ('{"text": "Al", "entities": [[0, 3, "PER"]]}', "not within"),
        ('{"text": "Al", "entities": [[2, 0, "PER"]]}', "not within"),
        ('{"text": "Al", "entities": [{"start": 0, "end": 2}]}', "not a span"),
        ('{"text": "Al", "entities": [0, 2, "PER"]}', "not a span"),
        ('{"text": "Al", "entities": "PER"}', "not a span"),
        (
            '{"text": "Al", "entities": [{"start": 0, "end": 1, "label": "PER", "text": "Al"}]}',
            "span says 'Al'",
        ),
        ('{"text": "Al Bo", "entities": [], "token_offsets": [[[0, 2]]]}', "do not fit"),
        ('{"text": "Al", "entities": [], "annotates": 3}', "annotates"),
    ],
)
def test_a_bad_record_is_refused_with_its_line(read, line, message):
    with pytest.raises(NerkitError, match=rf"data\.txt:3: .*{message}"):
        read(json.dumps(RECORDS["nerkit"]) + f"\n\n{line}\n")


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([{"text": "Al left"}], "no record has labels"),
        ([{"tokens": ["Al"]}], "no tags"),
        ([{"tokens": ["Al", "left"], "tags": ["B-PER"]}], "each of the 2 tokens"),
    ],
)
def test_records_without_labels_are_refused(read, records, message):
    with pytest.raises(NerkitError, match=message):
        read(records)


def test_json_below_a_comment_is_not_read_as_columns(read):
    with pytest.raises(NerkitError, match=":1: this record is not valid JSON"):
        read("// exported today\n" + json.dumps(RECORDS["nerkit"]))
