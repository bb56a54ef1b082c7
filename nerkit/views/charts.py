"""The report's two plots, as inline SVG."""

import math
from collections.abc import Mapping, Sequence
from itertools import starmap
from typing import NamedTuple

from nerkit.evaluation.calibration import Bin
from nerkit.views.summary import counted, percent

_WIDTH, _HEIGHT = 440, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, _WIDTH - 14, 12, _HEIGHT - 38


class Axis(NamedTuple):
    name: str
    ticks: Sequence[float]

    def place(self, value: float, start: int, end: int) -> float:
        return round(start + (end - start) * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 1)


class Point(NamedTuple):
    x: float
    y: float
    radius: float
    tip: str


def learning_curve(history: Sequence[Mapping[str, float]], measure: str) -> str:
    """The dev score of each epoch, with the one that was kept drawn larger."""
    best = max(reversed(history), key=lambda epoch: epoch["dev"])
    points = [
        Point(
            epoch["epoch"],
            100 * epoch["dev"],
            5.5 if epoch is best else 2.5,
            f"epoch {epoch['epoch']:g}: {measure} {percent(epoch['dev'])}, training loss {epoch['loss']:.3g}",
        )
        for epoch in history
    ]
    across = Axis("epoch", _ticks(0, points[-1].x))
    up = Axis(f"dev {measure}", _ticks(min(point.y for point in points), 100 * best["dev"]))
    return _plot(across, up, points, "trace", [point[:2] for point in points])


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
    return _plot(Axis("score", ticks), Axis("share correct", ticks), points, "ideal", [(0, 0), (1, 1)])


def _ticks(low: float, high: float) -> list[float]:
    """A few round, whole numbers that take in both ends."""
    rough = max(1, (high - low) / 6)
    step = next(step for factor in (1, 2, 5, 10) if (step := factor * 10 ** int(math.log10(rough))) >= rough)
    last = math.ceil(high / step)
    first = max(0, min(int(low / step), last - 1))
    return [tick * step for tick in range(first, max(last, first + 1) + 1)]


def _plot(
    across: Axis, up: Axis, points: Sequence[Point], style: str, line: Sequence[tuple[float, float]]
) -> str:
    def placed(x: float, y: float) -> tuple[float, float]:
        return across.place(x, _LEFT, _RIGHT), up.place(y, _BOTTOM, _TOP)

    parts = [f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{up.name} by {across.name}">']
    for tick in up.ticks:
        y = up.place(tick, _BOTTOM, _TOP)
        parts.append(f'<path class="grid" d="M{_LEFT} {y}H{_RIGHT}"/>')
        parts.append(f'<text x="{_LEFT - 8}" y="{y}" dy="4" text-anchor="end">{tick:g}</text>')
    parts += [_centred(f"{tick:g}", across.place(tick, _LEFT, _RIGHT), _BOTTOM + 17) for tick in across.ticks]
    parts.append(_centred(across.name, (_LEFT + _RIGHT) / 2, _HEIGHT - 4))
    parts.append(f'<g transform="rotate(-90)">{_centred(up.name, -(_TOP + _BOTTOM) / 2, 10)}</g>')
    corners = " ".join(f"{x},{y}" for x, y in starmap(placed, line))
    parts.append(f'<polyline class="{style}" points="{corners}"/>')
    for point in points:
        x, y = placed(point.x, point.y)
        parts.append(f'<circle cx="{x}" cy="{y}" r="{point.radius:.1f}"><title>{point.tip}</title></circle>')
    return "".join([*parts, "</svg>"])


def _centred(text: str, x: float, y: float) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="middle">{text}</text>'
