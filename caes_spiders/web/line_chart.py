"""Several series over time as the figures of one chart, which line_chart.html draws."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

# The plot within a picture of 640 by 200, which leaves room for values and dates.
LEFT, RIGHT, TOP, BOTTOM = 56, 628, 12, 176

Point = tuple[str, str | float | None]
"""A time, and the value from then on. With `None`, the line has a gap."""


class Line(NamedTuple):
    label: str
    path: str
    dots: Sequence[tuple[float, float, Point]]


class LineChart(NamedTuple):
    lines: list[Line]
    levels: list[tuple[float, float]]
    """The height and the value of the lowest and the highest."""
    start: str
    end: str


def line_chart(series: Mapping[str, Sequence[Point]], scale: Sequence[float] = ()) -> LineChart | None:
    """Return lines in steps, each of which holds its last value to the end. `scale` are values to include."""
    points = [point for own in series.values() for point in own]
    values = [float(value) for _, value in points if value is not None]
    if not values:
        return None
    low, high = min([*values, *scale]), max([*values, *scale])
    start, end = min(time for time, _ in points), max(time for time, _ in points)

    def x_of(time: str) -> float:
        first, now, last = (datetime.fromisoformat(one).timestamp() for one in (start, time, end))
        return round(LEFT + (RIGHT - LEFT) * ((now - first) / (last - first) if last > first else 0), 1)

    def y_of(value: str | float) -> float:
        return round(
            BOTTOM + (TOP - BOTTOM) * ((float(value) - low) / (high - low) if high > low else 0.5), 1
        )

    lines = []
    for label, own in series.items():
        changes = [next(same) for _, same in groupby(own, lambda point: point[1])]
        ends = [*(x_of(time) for time, _ in changes[1:]), RIGHT]
        path, dots, is_drawing = "", [], False
        for (time, value), until in zip(changes, ends, strict=False):
            if value is not None:
                path += f"{'L' if is_drawing else 'M'}{x_of(time)},{y_of(value)}H{until}"
                dots.append((x_of(time), y_of(value), (time, value)))
            is_drawing = value is not None
        lines.append(Line(label, path, dots))
    return LineChart(lines, [(y_of(value), value) for value in {low, high}], start, end)
