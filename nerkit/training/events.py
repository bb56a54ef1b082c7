"""What a training run tells its caller. Training itself prints nothing."""

from collections.abc import Callable
from typing import NamedTuple

from nerkit.documents import Corpus, Task
from nerkit.errors import Problem


class Problems(NamedTuple):
    found: list[Problem]


class Progress(NamedTuple):
    epochs_done: float
    epochs: int


class Epoch(NamedTuple):
    number: int
    loss: float  # per token
    dev: float  # F1, or accuracy for a task of tokens
    seconds: float
    is_best: bool
    task: Task


# A string is a remark, and a corpus is a file that has just been read.
Event = str | Corpus | Problems | Progress | Epoch
Listener = Callable[[Event], None]
