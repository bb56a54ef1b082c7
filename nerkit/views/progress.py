"""A training run on standard error: what was read, a line for each epoch, and a bar with the time left."""

from typing import Self

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TimeRemainingColumn
from rich.progress import Progress as Bar
from rich.text import Text

from nerkit.documents import Corpus
from nerkit.training.events import Epoch, Event, Problems, Progress
from nerkit.views.highlight import visible
from nerkit.views.notices import layout_line, problem_lines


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
            case Progress(done, epochs):
                description = f"epoch {min(int(done) + 1, epochs)} of {epochs}"
                self._bar.update(
                    self._task, completed=done, total=epochs, description=description, visible=True
                )
            case Epoch(number, loss, dev, seconds, is_best, task):
                score = f"dev {'F1' if task == 'entities' else 'accuracy'} {100 * dev:6.2f}"
                self._print(
                    f"epoch {number:>3}  loss {loss:.4f}  {score}  {seconds:5.1f} s{'  best' * is_best}"
                )
            case Corpus():
                self._print(layout_line(event))
            case Problems(found):
                for line in problem_lines(found, examples=2):
                    self._print(line, "yellow")
            case str():
                self._print(visible(event))

    def _print(self, line: str, style: str = "") -> None:
        self._console.print(Text(line, style), soft_wrap=True)
