"""What a training run tells its caller. Training itself prints nothing."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from nerkit.documents import Corpus
from nerkit.errors import Problem
from nerkit.evaluation.results import Evaluation


class Problems(NamedTuple):
    found: list[Problem]


class Progress(NamedTuple):
    done: float
    total: int
    unit: str = "epoch"


class Epoch(NamedTuple):
    number: int
    loss: float  # per token
    dev: Evaluation | None
    seconds: float
    is_best: bool  # so far, on a dev set that is large enough to tell


class Scored(NamedTuple):
    """How a model on the way to the final one did."""

    name: str
    dev: Evaluation


class Finished(NamedTuple):
    output: Path
    dev: Evaluation | None
    held_out: bool  # dev came from the training data, and has since been learnt from too


# A string is a remark, and a corpus is a file that has just been read.
Event = str | Corpus | Problems | Progress | Epoch | Scored | Finished
Listener = Callable[[Event], None]
