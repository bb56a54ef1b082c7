"""Rows of `speed.py`: how time and memory grow with labels and cores, and on awkward input."""

import os
from collections.abc import Iterator
from pathlib import Path

import workloads
from bench import NERKIT, Bench, Row, rate
from timing import on_one_core, run, shared_megabytes
from workloads import count_tokens, write_lines

import nerkit

# Sizes at --scale 1
LONG_WORDS = 17_000_000
LABELS_WORDS = 475_000  # 3 MB
LABELLED_DOCUMENTS = 450  # of CoNLL-2003: about 95,000 tokens
FILES = 5_000


def trained(bench: Bench, labels: int, target: Path, epochs: int) -> Path:
    """A model from scratch, on CoNLL-2003 with its four labels split into so many."""
    files = []
    for split, documents in [("train", LABELLED_DOCUMENTS), ("dev", LABELLED_DOCUMENTS // 10)]:
        lines = workloads.relabelled(bench.conll2003 / f"{split}.txt", bench.scaled(documents), labels)
        files.append(write_lines(bench.folder / f"{split}.conll", lines))
    nerkit.train(files[0], target, files[1], start="scratch", epochs=epochs)
    return target


def labels(bench: Bench) -> Iterator[Row]:
    text = write_lines(bench.folder / "3mb.txt", workloads.up_to(bench.lines, bench.scaled(LABELS_WORDS)))
    models = {count: bench.kept / f"{count}-labels" for count in (4, 66, 200)}
    for count, model in models.items():
        if not model.exists():
            trained(bench, count, model, epochs=4)
    for format, how in [("conll", ""), ("jsonl", ", with scores")]:
        command = on_one_core([NERKIT, "tag", "--threads", "1", "--format", format, "--model"])
        seconds = {count: bench.best([*command, model], text).seconds for count, model in models.items()}
        for count in (66, 200):
            times = f"{seconds[count]:.2f} s", f"4 labels: {seconds[4]:.2f} s"
            yield f"One core with {count} labels{how}", *times, f"{seconds[count] / seconds[4]:.2f}x the time"


def epoch(bench: Bench) -> Iterator[Row]:
    few, many = (
        nerkit.load(trained(bench, count, bench.folder / f"epoch-{count}", epochs=2)).history[-1]["seconds"]
        for count in (4, 66)
    )
    yield (
        "A training epoch with 66 labels",
        f"{many:.1f} s",
        f"4 labels: {few:.1f} s",
        f"{many / few:.2f}x the time",
    )


def cores(bench: Bench) -> Iterator[Row]:
    text = write_lines(
        bench.folder / "long.txt", workloads.repeated(bench.articles, bench.scaled(LONG_WORDS))
    )
    one = run(on_one_core([*bench.nerkit, "--threads", "1"]), text, bench.output)
    every = run(bench.nerkit, text, bench.output)
    tokens, count = count_tokens(bench.output), len(os.sched_getaffinity(0))
    measure = f"{tokens:,} tokens (all the articles, repeated) on {count} cores"
    yield (
        measure,
        rate(tokens, every),
        f"one core: {rate(tokens, one)}",
        f"{one.seconds / every.seconds:.2f}x",
    )


def workers(bench: Bench) -> Iterator[Row]:
    """Pages that processes share are counted once."""
    text = write_lines(bench.folder / "long.txt", workloads.repeated(bench.articles, bench.scaled(3_000_000)))
    one, six = (shared_megabytes([*bench.nerkit, "--threads", count], text) for count in "16")
    yield (
        "Memory with six workers",
        f"{six:.0f} MB",
        f"one: {one:.0f} MB",
        f"{(six - one) / 5:.0f} MB for each further one",
    )


def shapes(bench: Bench) -> Iterator[Row]:
    """The same words as the first row, but for the code."""
    inputs = {
        "Short messages, 8 words a line": workloads.messages(bench.lines, 8),
        "All the text as one line": [" ".join(bench.lines)],
        "Minified code as one line": [workloads.minified(bench.scaled(3_000_000))],
    }
    for measure, lines in inputs.items():
        text = write_lines(bench.folder / "shape.txt", lines)
        measured = bench.best([*bench.nerkit, "--unit", "line"], text)
        yield bench.against_plain(measure, measured, count_tokens(bench.output))
    (folder := bench.folder / "files").mkdir()
    count = bench.scaled(FILES)
    for number in range(count):
        write_lines(folder / f"{number}.txt", bench.lines[number::count])
    yield bench.against_plain(
        f"{count:,} small files", bench.best([*bench.nerkit, folder], bench.text), bench.tokens
    )


def outputs(bench: Bench) -> Iterator[Row]:
    for format in ("csv", "counts", "redacted", "label-studio", "pretty", "html"):
        measured = bench.best([*bench.nerkit, "--format", format], bench.text)
        yield bench.against_plain(f"`--format {format}`", measured, bench.tokens)
    for rules in ("numbers", "contacts"):
        measured = bench.best([*bench.nerkit, "--rules", rules], bench.text)
        yield bench.against_plain(f"`--rules {rules}`", measured, bench.tokens)
    scored = bench.best([NERKIT, "eval", "-", "--model", bench.options.model], bench.tagged)
    yield bench.against_plain("`eval` with a model", scored, bench.tokens)
