import json
import subprocess
import sys

BOTH = "Dana B-PER B-PER\nleft O B-LOC\n\nOslo B-LOC B-ORG\n"


def run_eval(*arguments, stdin=BOTH, python_options=()):
    command = [sys.executable, *python_options, "-m", "nerkit", "eval", "-", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=False)


def test_json_has_the_scores_and_the_counts_of_mistakes_and_warnings_stay_out_of_it():
    done = run_eval("--json", "--labels", "PER, LOC,DRUG")
    result = json.loads(done.stdout)
    totals = [result[key] for key in ("precision", "recall", "f1", "gold", "predicted", "correct")]
    assert totals == [0.5, 0.5, 0.5, 2, 2, 1]
    assert list(result["labels"]) == ["LOC", "PER"]
    assert result["errors"] == {
        "label": 0,
        "boundary": 0,
        "label_and_boundary": 0,
        "missed": 1,
        "spurious": 1,
    }
    assert "nothing is labelled DRUG" in done.stderr


def test_scoring_a_file_is_plain_in_a_pipe_and_imports_nothing_heavy(tmp_path):
    done = run_eval("--report", tmp_path / "report.html", python_options=["-X", "importtime"])
    assert done.stdout.splitlines()[1] == "F1 40.00"
    assert done.stdout.splitlines()[-1] == f"The full report is in {tmp_path / 'report.html'}."
    assert (tmp_path / "report.html").read_text("utf-8").startswith("<!doctype html>")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"torch", "onnxruntime"}


def test_files_that_differ_get_one_line_and_a_failing_exit(tmp_path):
    (tmp_path / "pred").write_text("Dana B-PER\nwent O\n")
    done = run_eval("--pred", tmp_path / "pred", stdin="Dana B-PER\nleft O\n")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "pred:2: found 'went', but <stdin>:2 has 'left'" in done.stderr
