import csv
import io
import json

import nerkit

HEADER = "file,line,start,end,label,text,score\r\n"


def rows(output):
    assert output[0] == "\ufeff"
    return list(csv.DictReader(io.StringIO(output[1:], newline="")))


def test_csv_has_a_row_for_each_entity_with_the_other_cells_of_its_row(tagged):
    table = 'id,label,text\n7,"a,b","Marie Curie left\nfor Paris."\n8,c,no one\n9,d,王明在北京工作。\n'
    found = rows(tagged({"in.csv": table}, "csv"))
    assert list(found[0]) == ["file", "line", "id", "input_label", "start", "end", "label", "text", "score"]
    assert [tuple(row.values())[:-1] for row in found] == [
        ("in.csv", "2", "7", "a,b", "0", "11", "PER", "Marie Curie"),
        ("in.csv", "2", "7", "a,b", "21", "26", "LOC", "Paris"),
        ("in.csv", "5", "9", "d", "0", "2", "PER", "王明"),
        ("in.csv", "5", "9", "d", "3", "5", "LOC", "北京"),
    ]
    assert all(0.5 < float(row["score"]) <= 1 for row in found)


def test_each_entity_has_its_own_line_in_text_and_in_columns(tagged):
    files = {"a.txt": "We saw\nParis and\nthen Oslo.\n", "b.conll": "We O\nlove O\nOslo O\n"}
    found = rows(tagged(files, "csv", unit="file"))
    assert [(row["file"], row["line"]) for row in found] == [("a.txt", "2"), ("a.txt", "3"), ("b.conll", "3")]


def test_the_header_has_the_columns_of_every_file(tagged):
    record = json.dumps({"text": "We love Paris.", "tags": ["x"], "id": None})
    files = {"in/a.txt": "We love Oslo.", "in/b.csv": "id,text\n1,We love Rome.\n", "in/c.jsonl": record}
    found = rows(tagged(files, "csv", ["in"]))
    assert [(row["id"], row["tags"], row["text"]) for row in found] == [
        ("", "", "Oslo"),
        ("1", "", "Rome"),
        ("", '["x"]', "Paris"),
    ]


def test_a_key_that_comes_too_late_for_the_header_is_reported(tagged):
    lines = [json.dumps({"text": " " * 1000})] * 200 + [json.dumps({"text": "", "late": 1})]
    assert tagged({"in.jsonl": "\n".join(lines)}, "csv") == "\ufeff" + HEADER
    assert "'late' first occurs after the header" in tagged.notices[0]


def test_an_empty_file_gives_the_header(tagged):
    assert tagged({"in.txt": ""}, "csv") == "\ufeff" + HEADER


def test_no_cell_is_a_formula(tagged, tmp_path):
    (tmp_path / "rules.tsv").write_text("=SUM(A1)\t@X\n")
    files, tagger = (
        {"=in.csv": "+id,text\n-1+2,See =SUM(A1) there\n"},
        nerkit.load(rules=tmp_path / "rules.tsv"),
    )
    (row,) = rows(tagged(files, "csv", tagger=tagger, options=nerkit.ReadOptions(text_column="text")))
    assert [row[key] for key in ("file", "'+id", "label", "text")] == [
        "'=in.csv",
        "'-1+2",
        "'@X",
        "'=SUM(A1)",
    ]
    assert tagged({"in.txt": "See =SUM(A1) there"}, "counts", tagger=tagger).endswith("'@X\t'=SUM(A1)\n")


def test_counts_are_of_mentions_and_of_documents_over_all_batches(tagged):
    text = "We love Oslo, and we live in Oslo.\nMarie  Curie was born in Warsaw.\n" * 4000
    assert tagged({"a.txt": text, "b.txt": "Marie Curie died."}, "counts").splitlines() == [
        "count\tdocuments\tlabel\ttext",
        "8000\t4000\tLOC\tOslo",
        "4001\t4001\tPER\tMarie Curie",
        "4000\t4000\tLOC\tWarsaw",
    ]
