"""Worker processes, through a script that has no main guard."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import nerkit

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the script looks for its workers in /proc")

# It streams until a worker has answered, prints that worker's id, and goes on as its argument says.
SCRIPT = """
import itertools, signal, sys, time
import nerkit
from nerkit.runtime import tagger, workers

signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background inherits none
print("started", flush=True)
tagger.MOST_THREADS, tagger.BATCH_CHARACTERS, workers._WORTH_SENDING = 1, 50, 1
answered, run = [], workers._Process.run
workers._Process.run = lambda self, *given: (run(self, *given), answered.append(self._process.pid))[0]

model = nerkit.load(rules="numbers", threads=2)
texts = ["Dana Reyes left Oslo on 3 May.", "王明在北京工作。", "", "We met in Paris."]
expected = [[entity[:4] for entity in model(text)] for text in texts]
has_told = False
for entities, wanted in zip(model.stream(itertools.cycle(texts)), itertools.cycle(expected)):
    assert [entity[:4] for entity in entities] == wanted
    if len(answered) < 20:
        time.sleep(0.02)
    elif not has_told:
        has_told = not print(answered[0], flush=True)
    elif sys.argv[1] == "stop":
        break
"""


def is_running(process):
    status = Path(f"/proc/{process}/stat")
    return status.exists() and status.read_text().rpartition(")")[2].split()[0] != "Z"


@pytest.mark.parametrize("ending", ["stop", "interrupt", "kill the worker"])
def test_workers_answer_in_order_and_end_cleanly(ending, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT, "utf-8")
    command = [sys.executable, tmp_path / "script.py", ending]
    environment = os.environ | {"PYTHONPATH": str(Path(nerkit.__file__).parent.parent)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes, env=environment, process_group=0) as script:
        try:
            assert script.stdout.readline() == "started\n"
            worker = int(script.stdout.readline() or pytest.fail(script.stderr.read()))
            if ending == "interrupt":
                os.killpg(script.pid, signal.SIGINT)
            elif ending == "kill the worker":
                os.kill(worker, signal.SIGKILL)
            output, errors = script.communicate(timeout=60)
        finally:
            script.kill()
    assert (output, is_running(worker)) == ("", False)
    last_line = {"stop": "", "interrupt": "KeyboardInterrupt", "kill the worker": "ended by signal 9"}[ending]
    assert last_line in errors.strip().rpartition("\n")[2]
    assert errors.count("Traceback") == (ending != "stop")


def test_short_input_starts_no_worker(monkeypatch):
    monkeypatch.delattr(subprocess, "Popen")
    assert [len(entities) for entities in nerkit.load(threads=8).stream(["We met in Oslo."] * 5000)] == [
        1
    ] * 5000
