"""Worker processes, for more cores than one interpreter can keep busy.

A thread of `in_order` starts one at its second large batch, hands it those from the moment that it is ready,
and ends it when the thread ends. So order, errors and Ctrl-C are as they are with threads alone, and short
input starts none. A worker is a fresh interpreter that imports nerkit and never the caller's script.
All of them map one nameless file that holds the model's tables.
"""

import mmap
import os
import pickle
import sys
import threading
import warnings
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Any, TypeVar

from nerkit.errors import NerkitError
from nerkit.threads import in_worker, lock_released

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from subprocess import Popen

Result = TypeVar("Result")

MOST_THREADS = 3  # that can share an interpreter without waiting for it
_WORTH_SENDING = 20_000  # characters in a batch


class Workers:
    def __init__(self) -> None:
        self._own = threading.local()
        self._lock = threading.Lock()
        self._shared: tuple[IO[bytes], bytes, list[slice]] | None = None

    def run(self, work: Callable[..., Result], state: object, *arguments: object, size: int) -> Result:
        """`work(state, *arguments)`, here or in this thread's process. `state` is the same in every call."""
        if size >= _WORTH_SENDING and in_worker() and os.name == "posix":
            own = self._own
            own.batches = getattr(own, "batches", 0) + 1
            if own.batches >= 2 and not hasattr(own, "process"):
                own.process = _Process(*self._share(state))
            if own.batches >= 2 and own.process.is_ready():
                return own.process.run(work, arguments)
        return work(state, *arguments)

    def _share(self, state: object) -> tuple[IO[bytes], bytes, list[slice]]:
        """A file of the state's arrays, the state pickled without them, and where the file has each."""
        import tempfile

        with self._lock:
            if self._shared is None:
                buffers: list[pickle.PickleBuffer] = []
                pickled, places = pickle.dumps(state, 5, buffer_callback=buffers.append), []
                file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, file.close)
                for buffer in buffers:
                    file.write(bytes(64 - file.tell() % 64))  # so that each is aligned
                    places.append(slice(file.tell(), file.tell() + file.write(buffer.raw())))
                file.flush()
                self._shared = file, pickled, places
            return self._shared


class _Process:
    def __init__(self, file: IO[bytes], pickled: bytes, places: list[slice]) -> None:
        import multiprocessing
        import subprocess

        self._state, self._answers = (pickled, places), 0
        self._pipe, far_end = multiprocessing.Pipe()
        files = far_end.fileno(), file.fileno()
        settings = {"OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
        with far_end:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve{files}"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                env={**os.environ, **settings, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                pass_fds=files,
                process_group=0,  # Ctrl-C is for the caller alone
            )
        weakref.finalize(self, _end, self._process, self._pipe)

    def is_ready(self) -> bool:
        """A worker speaks twice as it starts: when it can take the state, and when it has loaded it."""
        if self._answers < 2 and self._pipe.poll():
            self._exchange(receive=True)
            self._answers += 1
            if self._answers == 1:
                self._exchange(self._state)
        return self._answers == 2

    def run(self, work: Callable[..., Result], arguments: tuple[object, ...]) -> Result:
        result, error, notices = self._exchange((work, arguments), receive=True)
        for notice in notices:
            warnings.warn(notice, stacklevel=1)
        if error:
            raise error
        return result

    def _exchange(self, message: object = None, receive: bool = False) -> Any:
        try:
            with lock_released():
                if message:
                    self._pipe.send(message)
                return self._pipe.recv() if receive else None
        except (EOFError, OSError):
            status = self._process.wait()
            how = f"was ended by signal {-status}" if status < 0 else f"ended with status {status}"
            advice = f"if memory ran out, give fewer threads; up to {MOST_THREADS} need no worker"
            raise NerkitError(f"a worker process {how}; {advice}") from None


def _end(process: "Popen[bytes]", pipe: "Connection") -> None:
    pipe.close()
    process.kill()
    process.wait()


def serve(pipe_number: int, file_number: int) -> None:
    """A worker's life. It ends when its caller does, however that happens."""
    from multiprocessing.connection import Connection

    import nerkit.runtime.tagger  # noqa: F401  (the slow part of starting, during which the caller works on)

    pipe = Connection(pipe_number)
    with suppress(EOFError, ConnectionError):
        pipe.send(None)
        pickled, places = pipe.recv()
        arrays = memoryview(mmap.mmap(file_number, 0, access=mmap.ACCESS_READ))
        state = pickle.loads(pickled, buffers=[arrays[place] for place in places])
        pipe.send(None)
        while True:
            work, arguments = pipe.recv()
            with warnings.catch_warnings(record=True) as caught:
                try:
                    answer = [work(state, *arguments), None]
                except Exception as error:
                    answer = [None, error]
            pipe.send([*answer, [each.message for each in caught]])
