import gzip
import io
import json
import subprocess
import sys

import pytest

import nerkit

TEXT = "Dana Reyes lives in Oslo.\n"
ROWS = "Dana\tB-PER\nReyes\tI-PER\nlives\tO\nin\tO\nOslo\tB-LOC\n.\tO\n\n"


def records(result):
    return [json.loads(line) for line in result.stdout.split("\n")[:-1]]


def test_text_becomes_conll_without_torch_or_the_training_libraries():
    blocked = "torch", "onnx", "huggingface_hub", "transformers"
    program = f"import sys; sys.modules.update(dict.fromkeys({blocked})); import nerkit.__main__"
    result = subprocess.run(
        [sys.executable, "-c", program, "tag"], input=TEXT, capture_output=True, text=True
    )
    assert (result.stdout, result.stderr, result.returncode) == (ROWS, "", 0)


@pytest.mark.parametrize(
    ("unit", "texts"),
    [
        ("line", ["Dana", "Reyes", "", "Oslo"]),
        ("paragraph", ["Dana\nReyes", "Oslo"]),
        ("file", ["Dana\nReyes\n\nOslo\n"]),
    ],
)
def test_each_unit_is_one_record(run_nerkit, unit, texts):
    result = run_nerkit("tag", "--format", "jsonl", "--unit", unit, stdin="Dana\nReyes\n\nOslo\n")
    assert [record["text"] for record in records(result)] == texts


def test_conll_comes_back_line_for_line_with_a_new_column(run_nerkit):
    lines = "-DOCSTART- -X- O\n\n# sent_id = 1\nOslo NNP O\nis VBZ O\ncold JJ O\n"
    result = run_nerkit("tag", "--input-format", "conll", stdin=lines)
    assert result.stdout == "-DOCSTART- -X- O\n\n# sent_id = 1\nOslo NNP O B-LOC\nis VBZ O O\ncold JJ O O\n"


def test_jsonl_keeps_its_other_keys(run_nerkit, tmp_path):
    lines = [{"id": 7, "text": TEXT}, {"id": 8, "tokens": ["We", "love", "Oslo"]}, {"id": 9, "tokens": []}]
    (tmp_path / "in.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, lines)).encode()))
    found = records(run_nerkit("tag", tmp_path / "in.jsonl.gz", "--format", "jsonl"))
    assert [(r["id"], [e["text"] for e in r["entities"]]) for r in found] == [
        (7, ["Dana Reyes", "Oslo"]),
        (8, ["Oslo"]),
        (9, []),
    ]


def test_the_views_show_text_as_text(run_nerkit):
    assert (
        run_nerkit("tag", "--format", "pretty", stdin=TEXT).stdout
        == "[Dana Reyes|PER] lives in [Oslo|LOC].\n"
    )
    page = run_nerkit("tag", "--format", "html", stdin="We love <b> Oslo.").stdout
    assert "&lt;b&gt;" in page
    assert page.rstrip().endswith("</html>")


@pytest.mark.parametrize("threads", [1, 2])
def test_each_line_is_answered_at_once_and_a_closed_pipe_ends_it_quietly(start_nerkit, threads):
    process = start_nerkit("tag", "--format", "jsonl", "--threads", threads)
    for text in ("Oslo", "北京", ""):
        print(text, file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["text"] == text
    process.stdout.close()
    print("Oslo", file=process.stdin)
    process.stdin.close()
    assert process.stderr.read() == ""


def test_a_pipe_closed_on_windows_ends_it_quietly():
    program = """if True:
        import errno, nerkit.cli
        def write_to_closed_pipe():
            raise OSError(errno.EINVAL, "Invalid argument")
        nerkit.cli.app, nerkit.cli._WINDOWS = write_to_closed_pipe, True
        nerkit.cli.main()"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).stderr == b""


def test_many_batches_keep_their_order_on_several_threads(run_nerkit):
    lines = [f"id{number} met Dana" for number in range(30_000)]
    result = run_nerkit("tag", "--format", "jsonl", "--threads", 3, stdin="\n".join(lines))
    assert [record["text"] for record in records(result)] == lines


@pytest.mark.parametrize("count", [2, 20_000])
def test_what_came_before_a_bad_line_is_written(run_nerkit, count):
    lines = '{"text": "Oslo"}\n' * count + "{oops\n"
    result = run_nerkit("tag", "--input-format", "jsonl", "--format", "jsonl", stdin=lines)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert result.stderr.startswith(f"error: <stdin>:{count + 1}: ")
    assert len(records(result)) == count


def test_it_says_how_the_input_was_read(run_nerkit):
    result = run_nerkit("tag", "--format", "jsonl", stdin="id,body\n7,We love Oslo\n")
    assert result.stderr == "<stdin>: read as CSV, a document for each row, from column 'body'\n"
    assert [(r["id"], r["entities"][0]["text"]) for r in records(result)] == [("7", "Oslo")]


def test_a_bad_file_in_a_folder_is_reported_and_the_rest_are_tagged(run_nerkit, tmp_path):
    files = {
        "a.txt": b"Oslo\nTroms\xf8\n",
        "b.html": b"\n<p>Bergen",
        "c.png": b"\x89PNG",
        "d.txt": b"\nLeeds",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    result = run_nerkit("tag", tmp_path, "--format", "jsonl")
    assert [(r["file"], r["line"], r["text"]) for r in records(result)] == [
        (str(tmp_path / name), line, text)
        for name, line, text in [
            ("a.txt", 1, "Oslo"),
            ("b.html", 1, "Bergen"),
            ("d.txt", 1, ""),
            ("d.txt", 2, "Leeds"),
        ]
    ]
    assert result.returncode == 1
    for part in ("a.txt:2: this is not utf-8", "skipped 1 that are not documents: 1 .png", "1 of 3 files"):
        assert part in result.stderr


def test_gold_entities_are_kept_under_another_key(tmp_path):
    gold = {"text": "We love Oslo", "entities": [[0, 2, "PER"]], "input_entities": 1}
    (tmp_path / "gold.jsonl").write_text(json.dumps(gold))
    nerkit.tag(nerkit.load(), [tmp_path / "gold.jsonl"], output := io.BytesIO(), format="jsonl")
    record = json.loads(output.getvalue())
    assert (record["input_input_entities"], record["input_entities"]) == (gold["entities"], 1)
    assert [entity["text"] for entity in record["entities"]] == ["Oslo"]


def test_the_output_is_never_read_as_input(tmp_path):
    (source := tmp_path / "a.txt").write_text(TEXT)
    for given in (source, tmp_path):
        with (
            source.open("ab") as output,
            pytest.raises(nerkit.NerkitError, match="output goes to this input"),
        ):
            nerkit.tag(nerkit.load(), [given], output)
    with (tmp_path / "out.conll").open("wb") as output:
        nerkit.tag(nerkit.load(), [tmp_path], output)
    assert (source.read_text(), (tmp_path / "out.conll").read_text()) == (
        TEXT,
        f"# source = {source}:1\n{ROWS}",
    )


@pytest.mark.parametrize("option", ["format", "input_format", "unit"])
def test_an_unknown_choice_is_refused_in_python_too(option):
    with pytest.raises(nerkit.NerkitError, match="'json'; choose from"):
        nerkit.tag(nerkit.load(), ["-"], io.BytesIO(), **{option: "json"})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tag", "missing.txt"], "missing.txt: cannot read this file"),
        (["tag", "--model", "missing"], "missing: there is no such folder"),
        (["tag", "--min-score", 80], "from 0 to 1"),
    ],
)
def test_a_mistake_gets_one_line_and_a_failing_exit(run_nerkit, arguments, message):
    result = run_nerkit(*arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr


def test_the_command_has_a_version_and_help_with_examples(run_nerkit):
    assert run_nerkit("--version").stdout == f"nerkit {nerkit.__version__}\n"
    assert "Marie Curie" in run_nerkit("tag", "--help").stdout


def test_an_enormous_line_is_one_record_with_the_entities_of_the_api(run_nerkit):
    text = " " * 70_000 + "Dana Reyes lives in Oslo. " * 5000
    line = json.dumps({"entities": "old", "text": text, "id": 1})
    (record,) = records(run_nerkit("tag", "--input-format", "jsonl", "--format", "jsonl", stdin=line))
    assert (record["id"], record["text"], record["input_entities"]) == (1, text, "old")
    assert [(e["start"], e["end"], e["label"]) for e in record["entities"]] == [
        e[:3] for e in nerkit.load()(text)
    ]
    assert len(record["entities"]) == 10_000


def test_numpy_is_imported_only_after_the_command_has_limited_its_threads():
    program = "import sys, nerkit.cli; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)
