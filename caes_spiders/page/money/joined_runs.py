"""A stretch of text runs read as one text, since a price is often split over several elements."""

from bisect import bisect_right
from itertools import accumulate

from caes_spiders.page.document import Page
from caes_spiders.page.outline import folded

# Of a longer text node, only this much is searched for prices. The rest is data or prose, not an offer.
MAX_RUN_LENGTH = 20_000


def shown_runs(runs: list[str], line_starts: set[int], first: int, longest: int) -> list[str]:
    """Return runs without the source's indentation. Only those among `line_starts` then break a line."""
    return [
        ("\n" if index in line_starts else " " * run[0].isspace()) + folded(run) + " " * run[-1].isspace()
        for index, run in enumerate((run[:longest] for run in runs), first)
    ]


class JoinedRuns:
    def __init__(self, page: Page, start: int, stop: int | None) -> None:
        self.page, self.start = page, start
        runs = shown_runs(page.outline.runs[start:stop], page.line_starts, start, MAX_RUN_LENGTH)
        self.text = "".join(runs)
        self.offsets = list(accumulate(map(len, runs), initial=0))

    def run_at(self, place: int) -> int:
        """Return the page's run that holds a character of the text."""
        return self.start + bisect_right(self.offsets, place) - 1

    def limits_at(self, place: int) -> tuple[int, int]:
        """Return where the run that holds a character begins and ends in the text."""
        index = bisect_right(self.offsets, place)
        return self.offsets[index - 1], self.offsets[index]
