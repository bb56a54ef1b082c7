"""Batches on several cores. The network runs without the interpreter, so a few threads can share one.

Left alone, threads fall into step: they all queue for the interpreter, and then all leave it idle. So the
workers share a lock, which each releases only to run the network or to wait. That keeps them out of step.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from math import ceil
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_CGROUP = Path("/sys/fs/cgroup")
_worker = threading.local()


def default_threads() -> int:
    """The cores that this process may use. A container can see many more than its quota allows."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):  # cgroup 2, and 1
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((_CGROUP / name).read_text() for name in names).split())
            cores = min(cores, ceil(quota / period)) if quota > 0 else cores
    return cores


def in_worker() -> bool:
    """Whether this is one of the threads of `in_order`."""
    return hasattr(_worker, "is_pooled")


def in_order(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """Like `map`, with a few items in hand at once. Only the caller's thread reads `items`."""
    if threads == 1:
        yield from map(work, items)
        return
    lock = threading.Lock()

    def locked(item: Item) -> Result:
        _worker.lock, _worker.is_pooled = lock, True
        with lock:
            return work(item)

    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(locked, item))
            while pending and (pending[0].done() or len(pending) > 2 * threads):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def lock_released() -> Iterator[None]:
    """Let the other workers of `in_order` use the interpreter. Outside a worker it does nothing.

    Leaving the block waits for the workers' lock, so hold no other lock across it: take that inside.
    """
    lock, _worker.lock = getattr(_worker, "lock", None), None
    if lock is None:
        yield
        return
    lock.release()
    try:
        yield
    finally:
        lock.acquire()
        _worker.lock = lock
