"""The results of several threads as one stream, in order."""

import threading
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from nerkit.text.batch import grouped
from nerkit.threads import in_order, lock_released

Job = Iterable[str]  # a batch's output; the work is done by the thread that iterates over it

_HELD_CHARACTERS = 2_000_000  # of output, before a thread waits for its turn to write


def write_in_turn(jobs: Iterator[Job], output: BinaryIO, threads: int) -> None:
    """Each worker writes its own result, so that an answer never waits for the next line to be read."""
    failed = threading.Event()

    def turns() -> Iterator[tuple[Job, threading.Event, threading.Event]]:
        (before := threading.Event()).set()
        for job in jobs:
            yield job, before, (before := threading.Event())

    def run(turn: tuple[Job, threading.Event, threading.Event]) -> None:
        job, before, done = turn
        try:
            for pieces in grouped(job, len, _HELD_CHARACTERS):
                _wait_for(before)
                if failed.is_set():
                    break
                output.write("".join(pieces).encode("utf-8", "backslashreplace"))
                output.flush()
        except BaseException:
            _wait_for(before)
            failed.set()
            raise
        finally:
            _wait_for(before)
            done.set()

    for _ in in_order(run, turns(), threads):
        pass


def _wait_for(event: threading.Event) -> None:
    if not event.is_set():
        with lock_released():
            event.wait()
