"""Values over time as the figures of a chart, which line_chart.html draws. Places are in percent."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from caes_spiders.schema.offer import PricePoint

# The latest time stands a little before the right edge, so that the latest value has a line too.
LATEST = 96


class Point(NamedTuple):
    time: str
    value: str | float | None
    """From then on. With `None`, the line has a gap."""
    is_sold_out: bool = False


class Step(NamedTuple):
    point: Point
    x: float
    until: float
    y: float


class LineChart(NamedTuple):
    lines: dict[str, list[Step]]
    levels: list[Step]
    """Those with the lowest value and the highest."""
    start: str
    end: str


def line_chart(series: Mapping[str, Sequence[Point]], scale: Sequence[float] = ()) -> LineChart | None:
    """Return lines in steps, each of which holds its last value to the end. `scale` are values to include."""
    points = [point for own in series.values() for point in own]
    if not (values := [point.value for point in points if point.value is not None]):
        return None
    low, high = min([*values, *scale], key=float), max([*values, *scale], key=float)
    start, end = min(point.time for point in points), max(point.time for point in points)

    def x_of(time: str) -> float:
        first, now, last = (datetime.fromisoformat(one).timestamp() for one in (start, time, end))
        return round(LATEST * (now - first) / (last - first), 2) if last > first else 0

    def y_of(value: str | float) -> float:
        span = float(high) - float(low)
        return round(100 * (float(high) - float(value)) / span, 2) if span else 50

    def steps(own: Sequence[Point]) -> list[Step]:
        stretches = groupby(own, lambda one: (one.value is not None and float(one.value), one.is_sold_out))
        changes = [next(same) for _, same in stretches]
        xs = [*(x_of(point.time) for point in changes), 100]
        spans = zip(changes, xs, xs[1:], strict=False)
        return [Step(one, x, until, y_of(one.value)) for one, x, until in spans if one.value is not None]

    levels = [Step(Point(start, value), 0, 100, y_of(value)) for value in {low, high}]
    return LineChart({label: steps(own) for label, own in series.items() if own}, levels, start, end)


def price_chart(history: Sequence[PricePoint]) -> LineChart | None:
    points = [Point(one["seen_at"], one["price"], one["availability"] == "OutOfStock") for one in history]
    return line_chart({"Price": points})
