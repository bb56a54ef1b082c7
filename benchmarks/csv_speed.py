"""The speed and memory of CSV in and out, against the same text as plain lines. This needs Linux.

python benchmarks/csv_speed.py CORPORA [--words N]

Each command is a whole process on one core. Time is its CPU seconds, the least of three runs.
"""

import argparse
import csv
import resource
import sys
import tempfile
from pathlib import Path

from timing import on_one_core, run
from workloads import repeated, write_lines

JOBS = {
    "Text to CoNLL, the default": ("txt", "conll"),
    "Text to JSONL": ("txt", "jsonl"),
    "CSV to CSV": ("csv", "csv"),
    "CSV to counts": ("csv", "counts"),
    "CSV to redacted CSV": ("csv", "redacted"),
}


def write_inputs(articles: Path, words: int, folder: Path) -> None:
    write_lines(folder / "in.txt", repeated(articles, words))
    with (folder / "in.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ((number, "2024-05-01", text) for number, text in enumerate(repeated(articles, words)))
        csv.writer(file).writerows([("id", "date", "text"), *rows])


def measured(source: Path, format: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-m", "nerkit", "tag", source, "--format", format]
    megabytes = run(on_one_core(command), source, source.with_name("out")).megabytes
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, megabytes


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--words", type=int, default=500_000)
    arguments = parser.parse_args()
    (articles,) = (arguments.corpora / "raw").glob("wikinews-en*")
    with tempfile.TemporaryDirectory() as name:
        write_inputs(articles, arguments.words, folder := Path(name))
        print("| Job | CPU seconds | Speed, against the default | Peak MB |\n|---|--:|--:|--:|")
        plain = None
        for job, (suffix, format) in JOBS.items():
            seconds, megabytes = min(measured(folder / f"in.{suffix}", format) for _ in range(3))
            plain = plain or seconds
            print(f"| {job} | {seconds:.1f} | {plain / seconds:.2f} | {megabytes:.0f} |", flush=True)
        write_inputs(articles, 5 * arguments.words, folder)
        seconds, megabytes = measured(folder / "in.csv", "csv")
        print(f"| CSV to CSV, five times as much, once | {seconds:.1f} | | {megabytes:.0f} |")
