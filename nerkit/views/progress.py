"""A training run on standard error: what was read, a line for each epoch, and a bar with the time left."""

import shlex
from collections.abc import Iterator
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TimeRemainingColumn
from rich.progress import Progress as Bar
from rich.text import Text

from nerkit.documents import Corpus
from nerkit.evaluation.results import Evaluation
from nerkit.training.events import Epoch, Event, Finished, Problems, Progress, Scored
from nerkit.views.highlight import visible
from nerkit.views.notices import layout_line, problem_lines
from nerkit.views.summary import interval, percent

_WIDE = 0.15  # an interval


class TrainingView:
    def __init__(self) -> None:
        self._console = Console(stderr=True)
        columns = "{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), "left"
        self._bar = Bar(
            *columns,
            console=self._console,
            transient=True,
            refresh_per_second=2,
            disable=not self._console.is_terminal,
        )
        self._task = self._bar.add_task("", visible=False)

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()
        if kind is KeyboardInterrupt:
            self._print("Stopped. To go on from the last saved epoch, give the same command with --resume.")

    def show(self, event: Event) -> None:
        match event:
            case Progress(done, total, unit):
                if done < self._bar.tasks[0].completed:  # another stage has begun
                    self._bar.reset(self._task)
                description = f"{unit} {min(int(done) + 1, total):,} of {total:,}"
                self._bar.update(
                    self._task, completed=done, total=total, description=description, visible=True
                )
            case Epoch(number, loss, dev, seconds, is_best):
                score = f"  dev {_score(dev)}" if dev and dev.interval else ""
                self._print(
                    f"epoch {number:>3}  loss {loss:.4f}{score}  {seconds:5.1f} s{'  best' * is_best}"
                )
            case Scored(name, dev):
                self._print(
                    f"{name}: dev {_score(dev)}" if dev.interval else f"{name}: too little dev data to score"
                )
            case Finished():
                for line in _conclusion(event):
                    self._print(visible(line))
            case Corpus():
                self._print(layout_line(event))
            case Problems(found):
                for line in problem_lines(found, examples=2):
                    self._print(line, "yellow")
            case str():
                self._print(visible(event))

    def _print(self, line: str, style: str = "") -> None:
        self._console.print(Text(line, style), soft_wrap=True)


def _score(dev: Evaluation) -> str:
    return f"{dev.measure} {percent(dev.score):>5} ({interval(dev)})"


def _conclusion(finished: Finished) -> Iterator[str]:
    output, dev, held_out = finished
    model = shlex.quote(str(output))
    yield f"Saved the model in {output}."
    if not (dev and dev.interval):
        yield "There is too little data to score it. That takes 50 different sentences, or 10 in --dev."
        yield f"Next, label more, or read what it finds: nerkit tag TEXT --model {model} --format pretty"
        return
    place = "held-out sentences, before it learnt from them" if held_out else "dev sentences"
    yield f"{_score(dev)} on {len(dev.sentences):,} {place}."
    if dev.interval.high - dev.interval.low > _WIDE:
        yield "That is a rough figure. More labelled sentences would make it surer, and the model better."
    yield f"Next, see its mistakes on other labelled text: nerkit eval FILE --model {model} --details"
