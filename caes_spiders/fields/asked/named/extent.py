"""The part of a page in which fields are looked for: all of it, or one record of a list."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from math import log1p
from typing import NamedTuple

from caes_spiders.classify.view import View
from caes_spiders.fields.candidates import Features, flags
from caes_spiders.fields.candidates.features import NodeFeatures
from caes_spiders.page import FURNITURE, Inside


class Line(NamedTuple):
    """A block, or a part of one between two line breaks."""

    text: str
    node: int
    start: int
    stop: int


class PageText:
    """A page's text in the forms that the sources read. Each is made on first use."""

    def __init__(self, view: View) -> None:
        self.view, self.page, self.outline = view, view.page, view.page.outline

    @cached_property
    def lines(self) -> list[Line]:
        found = []
        for block in self.page.blocks:
            parts = self.page.lines_of(block)
            stops = [*(start for start, _ in parts[1:]), block.stop]
            found += [
                Line(text, block.node, start, stop) for (start, text), stop in zip(parts, stops, strict=True)
            ]
        return found

    @cached_property
    def line_starts(self) -> list[int]:
        return [line.start for line in self.lines]

    @cached_property
    def lower_runs(self) -> list[str]:
        # One character stays one, so that a place in these is a place in the runs.
        return [run.replace("İ", "i").lower() for run in self.outline.runs]

    @cached_property
    def lower(self) -> str:
        return "".join(self.lower_runs)

    @cached_property
    def offsets(self) -> list[int]:
        """Where each run begins in `lower`."""
        return list(accumulate(map(len, self.lower_runs), initial=0))

    @cached_property
    def names(self) -> list[str]:
        """For each node, its classes and the other attributes that name it."""
        return NodeFeatures(self.page).names

    def run_at(self, place: int) -> int:
        return bisect_right(self.offsets, place) - 1

    def lines_among(self, start: int, stop: int) -> range:
        """Return the indexes of the lines that hold any of these runs."""
        first = max(bisect_right(self.line_starts, start) - 1, 0)
        return range(first, bisect_left(self.line_starts, stop) if stop > start else first)

    def lines_in(self, node: int) -> range:
        return self.lines_among(self.outline.starts[node], self.outline.stops[node])


class Scope:
    def __init__(self, text: PageText, span: tuple[int, int] | None = None) -> None:
        self.text, self.view, self.page, self.outline = text, text.view, text.page, text.outline
        self.is_record = span is not None
        self.nodes = range(*span) if span else range(len(self.outline.tags))
        self.runs = self.page.runs_of(*span) if span else range(len(self.outline.runs))

    @cached_property
    def lines(self) -> Sequence[Line]:
        among = self.text.lines_among(self.runs.start, self.runs.stop)
        return self.text.lines[among.start : among.stop]

    def place_features(self, run: int) -> Features:
        """Describe where a run stands on the page. Within a record, every place is as good as another."""
        inside = self.outline.flags[self.outline.run_nodes[run]]
        if self.is_record:
            return {"content": 1.0, **flags({"hidden": inside & Inside.HIDDEN})}
        block = self.page.run_blocks[run]
        steps = block - self.view.headline.block
        return {
            "content": float(self.view.content.scores[block]),
            "late": run / len(self.outline.runs),
            "below headline" if steps >= 0 else "above headline": log1p(abs(steps)) / 2,
            **flags({
                "in furniture": inside & FURNITURE,
                "in link": inside & Inside.LINK,
                "in control": inside & Inside.CONTROL,
                "hidden": inside & Inside.HIDDEN,
            }),
        }  # fmt: skip
