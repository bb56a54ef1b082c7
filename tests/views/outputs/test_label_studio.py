import json

from nerkit.formats.reading import read_corpus


def test_tasks_hold_the_text_the_other_cells_and_the_predictions(tagged):
    (task,) = json.loads(tagged({"in.csv": "id,body\n7,🙂 We love Oslo.\n8, \n"}, "label-studio"))
    assert task["data"] == {"text": "🙂 We love Oslo.", "file": "in.csv", "line": 2, "id": "7"}
    (region,) = task["predictions"][0]["result"]
    assert (region["from_name"], region["to_name"], region["type"]) == ("label", "text", "labels")
    assert region["value"] == {"start": 10, "end": 14, "text": "Oslo", "labels": ["LOC"]}


def test_the_output_is_one_list_for_any_number_of_batches(tagged):
    assert json.loads(tagged({"a.txt": "\n\n"}, "label-studio")) == []
    lines = [f"{' ' * 1000}{number}" for number in range(300)]
    tasks = json.loads(tagged({"a.txt": "\n", "b.txt": "\n".join(lines), "c.txt": "x"}, "label-studio"))
    assert [task["data"]["text"] for task in tasks] == [*lines, "x"]


def test_accepted_predictions_read_back_as_labels(tagged, tmp_path):
    tasks = json.loads(tagged({"in.txt": "Marie Curie left Warsaw."}, "label-studio"))
    (tmp_path / "out.json").write_text(
        json.dumps([one | {"annotations": one["predictions"]} for one in tasks])
    )
    (document,) = read_corpus("out.json").documents
    assert [(one.text, one.label) for one in document.entities()] == [
        ("Marie Curie", "PER"),
        ("Warsaw", "LOC"),
    ]
