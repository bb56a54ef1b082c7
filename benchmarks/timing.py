"""Run a command as a whole process, and measure its time and memory. This needs Linux's /proc and taskset."""

import os
import re
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]

# With these set, Python writes line by line and compiles every module at every start.
UNUSUAL = ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in UNUSUAL}


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak resident memory of the process, plus that of each of its children


def on_one_core(command: Command) -> Command:
    return ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0))), *command]


def run(command: Command, source: Path, target: Path) -> Run:
    """Run with `source` as standard input and `target` as standard output."""
    peaks: dict[int, int] = {}
    ended = threading.Event()
    log = target.with_suffix(".log")
    with source.open("rb") as reading, target.open("wb") as writing, log.open("wb") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=reading, stdout=writing, stderr=errors, env=ENVIRONMENT)
        watcher = threading.Thread(target=watch_memory, args=(process.pid, peaks, ended), daemon=True)
        watcher.start()
        process.wait()
        seconds = time.perf_counter() - started
    ended.set()
    watcher.join()
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{log.read_text(encoding='utf-8')}")
    return Run(seconds, sum(peaks.values()) * 1024 / 1e6)


def watch_memory(root: int, peaks: dict[int, int], ended: threading.Event) -> None:
    """Note the kernel's high-water mark, in KiB, for each process of a tree while it lives."""
    while not ended.wait(0.05):
        peaks |= kibibytes(root, "status", "VmHWM")


def kibibytes(root: int, file: str, field: str) -> dict[int, int]:
    """A figure from /proc for each process of a tree."""
    found, waiting = {}, [root]
    while waiting:
        pid = waiting.pop()
        with suppress(OSError):
            if figure := re.search(
                rf"^{field}:\s*(\d+)", Path(f"/proc/{pid}/{file}").read_text(), re.MULTILINE
            ):
                found[pid] = int(figure[1])
            for children in Path(f"/proc/{pid}/task").glob("*/children"):
                waiting += map(int, children.read_text().split())
    return found


def shared_megabytes(command: Command, source: Path) -> float:
    """The peak memory of a command's processes together, with each shared page counted once."""
    peak = 0
    with source.open("rb") as reading:
        process = subprocess.Popen(command, stdin=reading, stdout=subprocess.DEVNULL, env=ENVIRONMENT)
        while process.poll() is None:
            peak = max(peak, sum(kibibytes(process.pid, "smaps_rollup", "Pss").values()))
            time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed")
    return peak * 1024 / 1e6


def first_answer(command: Command, line: str) -> float:
    """The seconds from starting a command to its first line of output."""
    started = time.perf_counter()
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={**ENVIRONMENT, "PYTHONUNBUFFERED": "1"}
    ) as process:
        process.stdin.write(line.encode())
        process.stdin.close()
        answer = process.stdout.readline()
        seconds = time.perf_counter() - started
        process.stdout.read()
    if process.returncode or not answer:
        raise SystemExit(f"{' '.join(map(str, command))} gave no answer")
    return seconds
