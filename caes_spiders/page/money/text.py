"""A stretch of text runs read as one text, since a price is often split over several elements."""

from bisect import bisect_right
from itertools import accumulate

from caes_spiders.page.document import Page
from caes_spiders.page.outline import folded

# Of a longer text node, only this much is searched for prices. The rest is data or prose, not an offer.
MAX_RUN_LENGTH = 20_000


class JoinedRuns:
    def __init__(self, page: Page, start: int, stop: int | None) -> None:
        self.page, self.start = page, start
        runs = page.outline.runs[start:stop]
        runs = [self.as_shown(index, run[:MAX_RUN_LENGTH]) for index, run in enumerate(runs, start)]
        self.text = "".join(runs)
        self.offsets = list(accumulate(map(len, runs), initial=0))

    def as_shown(self, index: int, run: str) -> str:
        """Return a run without the source's indentation. Only a new block or a `br` then breaks a line."""
        blocks = self.page.run_blocks
        opens_line = index == 0 or blocks[index] != blocks[index - 1] or index in self.page.broken_runs
        gap = "\n" if opens_line else " " * run[0].isspace()
        return gap + folded(run) + " " * run[-1].isspace()

    def run_at(self, place: int) -> int:
        """Return the page's run that holds a character of the text."""
        return self.start + bisect_right(self.offsets, place) - 1

    def limits_at(self, place: int) -> tuple[int, int]:
        """Return where the run that holds a character begins and ends in the text."""
        index = bisect_right(self.offsets, place)
        return self.offsets[index - 1], self.offsets[index]
