import json
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples"
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "PYTHONUTF8": "1",
}
SPARK_ON_LOOPBACK = {
    "SPARK_LOCAL_IP": "127.0.0.1",
    "PYSPARK_PYTHON": sys.executable,
    "PYSPARK_SUBMIT_ARGS": "--master local[2] --conf spark.ui.enabled=false"
    " --conf spark.driver.host=127.0.0.1 --conf spark.driver.bindAddress=127.0.0.1"
    " --conf spark.sql.files.maxPartitionBytes=400"
    " --driver-java-options '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC' pyspark-shell",  # starts sooner
}

needs_shell = pytest.mark.skipif(not shutil.which("sh"), reason="there is no POSIX shell")


def run(*command, folder, **variables):
    done = subprocess.run(
        command, cwd=folder, env=ENVIRONMENT | variables, capture_output=True, encoding="utf-8", timeout=300
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def records(output):
    return [json.loads(line) for line in output.split("\n") if line.startswith("{")]


def names(record):
    return {(entity["text"], entity["label"]) for entity in record["entities"]}


@needs_shell
def test_own_data_gives_a_model_and_a_report(tmp_path):
    [record] = records(run("sh", EXAMPLES / "own_data.sh", "out", folder=tmp_path))
    assert names(record) == {("Dana Reyes", "PER"), ("Acme Labs", "ORG"), ("Oslo", "LOC")}
    assert "<html" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


@needs_shell
def test_chinese_has_nested_entities_ids_and_numbers(tmp_path):
    nested, short, full = records(run("sh", EXAMPLES / "chinese.sh", "out", folder=tmp_path))
    assert names(nested) == {("王明", "PER"), ("北京大学", "ORG"), ("北京", "LOC")}
    assert names(short) >= {("2024年3月5日", "DATE"), ("中科大", "ORG"), ("300万元", "MONEY")}
    ids = {e["text"]: e["id"] for record in (short, full) for e in record["entities"] if "id" in e}
    assert ids == {"中科大": "ustc", "中国科学技术大学": "ustc"}


@needs_shell
def test_an_added_label_comes_beside_the_old_ones(tmp_path):
    [record] = records(run("sh", EXAMPLES / "add_label.sh", "out", folder=tmp_path))
    assert names(record) == {("Dana Reyes", "PER"), ("aspirin", "DRUG"), ("Oslo", "LOC")}


def test_the_python_api_tags_trains_and_scores(tmp_path):
    output = run(sys.executable, EXAMPLES / "python_api.py", "out", folder=tmp_path)
    assert "0:11 PER Marie Curie" in output
    assert float(re.search(r"Test F1: (\S+)", output)[1]) > 0.6
    assert "[('Dana Reyes', 'PER'), ('Oslo', 'LOC')]" in output


@pytest.mark.skipif(not find_spec("pyspark"), reason="the extra `spark` is not installed")
@pytest.mark.skipif(not shutil.which("java"), reason="Spark needs Java, and there is none")
def test_spark_finds_what_the_command_does(tmp_path):
    lines = [
        "Marie Curie was born in Warsaw.",
        "",
        "王明在北京工作。",
        "🙂 Dana Reyes joined Acme Labs.",
        "no names",
    ]
    texts = [f"{line} {number}" if line else "" for number in range(8) for line in lines]
    (tmp_path / "texts.txt").write_text("\n".join(texts) + "\n", encoding="utf-8")

    run(sys.executable, EXAMPLES / "spark_job.py", "texts.txt", "out", folder=tmp_path, **SPARK_ON_LOOPBACK)
    parts = sorted((tmp_path / "out").glob("part-*.json"))
    found = records("".join(part.read_text(encoding="utf-8") for part in parts))
    nerkit = shutil.which("nerkit", path=ENVIRONMENT["PATH"])
    expected = records(run(nerkit, "tag", "texts.txt", "--format", "jsonl", folder=tmp_path))

    assert len(parts) > 1
    assert any(record["entities"] for record in expected)
    assert [record["text"] for record in found] == texts
    for ours, theirs in zip(found, expected, strict=True):
        assert ours["entities"] == [pytest.approx(entity, abs=1e-3) for entity in theirs["entities"]]
