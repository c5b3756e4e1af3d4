"""An offer's price history as the figures of a dated chart."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from caes_spiders.schema.offer import PricePoint

# The plot within the 320 by 120 picture of price_chart.html, which leaves room for prices and dates.
LEFT, RIGHT, TOP, BOTTOM = 56, 312, 10, 96
LEAST_SPAN = 4


class Dot(NamedTuple):
    x: float
    y: float
    price: str
    seen_at: str
    is_sold_out: bool


class Chart(NamedTuple):
    dots: list[Dot]
    line: str
    """The points of a line in steps: a price holds until the next is seen."""
    levels: list[Dot]
    """The highest price and the lowest."""
    sold_out: list[tuple[float, float]]
    """The left edge and the width of each span in which it was sold out."""


def price_chart(history: Sequence[PricePoint]) -> Chart:
    """Return a chart in which each stretch at one price and stock is its first and its last sighting."""
    points = []
    for _, stretch in groupby(history, lambda point: (float(point["price"]), is_sold_out(point))):
        first, *later = stretch
        points += [first, *later[-1:]]
    xs = spread([datetime.fromisoformat(point["seen_at"]).timestamp() for point in points], LEFT, RIGHT)
    ys = spread([float(point["price"]) for point in points], BOTTOM, TOP)
    dots = [
        Dot(x, y, point["price"], point["seen_at"], is_sold_out(point))
        for x, y, point in zip(xs, ys, points, strict=True)
    ]
    steps = (
        f"{dot.x},{before.y} {dot.x},{dot.y}" for before, dot in zip([dots[0], *dots], dots, strict=False)
    )
    by_height = {dot.y: dot for dot in dots}
    ends = [*xs[1:], xs[-1] + LEAST_SPAN]
    spans = [(dot.x, round(end - dot.x, 1)) for dot, end in zip(dots, ends, strict=True) if dot.is_sold_out]
    return Chart(dots, " ".join(steps), [by_height[y] for y in sorted({min(ys), max(ys)})], spans)


def is_sold_out(point: PricePoint) -> bool:
    return point["availability"] == "OutOfStock"


def spread(values: Sequence[float], start: int, end: int) -> list[float]:
    low, span = min(values), max(values) - min(values)
    return [round(start + ((value - low) / span if span else 0.5) * (end - start), 1) for value in values]
