import os
import subprocess
import sys
from pathlib import Path

import pytest

import nerkit

SAMPLE = Path(__file__).parent.parent / "data" / "sample"
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}


@pytest.fixture(scope="session")
def sample():
    return SAMPLE


@pytest.fixture(scope="session")
def english(tmp_path_factory):
    """The folder of a model trained from nothing on the English sample."""
    folder = tmp_path_factory.mktemp("models") / "english"
    nerkit.train(SAMPLE / "en-train.conll", folder, SAMPLE / "en-dev.conll", start="scratch", epochs=25)
    return folder


@pytest.fixture(scope="session")
def chinese(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "chinese"
    nerkit.train(SAMPLE / "zh-train.conll", folder, SAMPLE / "zh-dev.conll", start="scratch", epochs=25)
    return folder


@pytest.fixture
def conll(tmp_path):
    """Write sentences such as "Oslo/B-LOC rocks/O" to a column file."""

    def write(*sentences, name="train.conll"):
        blocks = ["".join(word.replace("/", "\t") + "\n" for word in line.split()) for line in sentences]
        (tmp_path / name).write_text("\n".join(blocks), "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def start_nerkit():
    """Start the command with pipes on all three streams. Whatever still runs afterwards is killed."""
    started = []

    def start(*arguments):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [sys.executable, "-m", "nerkit", *map(str, arguments)]
        started.append(subprocess.Popen(command, **pipes, encoding="utf-8", env=ENVIRONMENT))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def run_nerkit(start_nerkit):
    def run(*arguments, stdin=""):
        process = start_nerkit(*arguments)
        output, errors = process.communicate(stdin)
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    return run
