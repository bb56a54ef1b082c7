"""The report's two plots, as inline SVG."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nerkit.evaluation.reliability import Bin
from nerkit.views.page import render
from nerkit.views.summary import counted, percent

_LEFT_TO_RIGHT, _BOTTOM_TO_TOP = (48, 426), (182, 12)  # the frame within plot.svg


class Axis(NamedTuple):
    name: str
    ticks: Sequence[float]
    start: int
    end: int

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


class Point(NamedTuple):
    x: float
    y: float
    radius: float
    tip: str


def learning_curve(history: Sequence[Mapping[str, float]], measure: str) -> str:
    """The dev score of each epoch, with the one that was kept drawn larger."""
    best = max(reversed(history), key=lambda epoch: epoch.get("kept", epoch["dev"]))
    points = [
        Point(
            epoch["epoch"],
            100 * epoch["dev"],
            5.5 if epoch is best else 2.5,
            f"epoch {epoch['epoch']:g}: {measure} {percent(epoch['dev'])}, training loss {epoch['loss']:.3g}",
        )
        for epoch in history
    ]
    across = Axis("epoch", _ticks(0, points[-1].x), *_LEFT_TO_RIGHT)
    up = Axis(
        f"dev {measure}",
        _ticks(min(point.y for point in points), max(point.y for point in points)),
        *_BOTTOM_TO_TOP,
    )
    line = [point[:2] for point in points]
    return render("plot.svg", across=across, up=up, points=points, line=line, style="trace")


def calibration_plot(bins: Sequence[Bin]) -> str:
    """Precision against score. A point's area grows with its number of predictions."""
    most = max(each.predicted for each in bins)
    points = [
        Point(
            score,
            precision,
            2.5 + 6 * math.sqrt(count / most),
            f"{counted(count, 'prediction')}: mean score {score:.2f}, {precision:.0%} correct",
        )
        for count, score, precision in bins
    ]
    ticks = [0, 0.25, 0.5, 0.75, 1]
    across, up = Axis("score", ticks, *_LEFT_TO_RIGHT), Axis("share correct", ticks, *_BOTTOM_TO_TOP)
    return render("plot.svg", across=across, up=up, points=points, line=[(0, 0), (1, 1)], style="ideal")


def _ticks(low: float, high: float) -> list[float]:
    """A few round, whole numbers that take in both ends."""
    rough = max(1, (high - low) / 6)
    step = next(step for factor in (1, 2, 5, 10) if (step := factor * 10 ** int(math.log10(rough))) >= rough)
    last = math.ceil(high / step)
    first = max(0, min(int(low / step), last - 1))
    return [tick * step for tick in range(first, max(last, first + 1) + 1)]
