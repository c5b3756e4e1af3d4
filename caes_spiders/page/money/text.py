"""A stretch of text runs read as one text, since a price is often split over several elements."""

from bisect import bisect_right
from itertools import accumulate

from caes_spiders.page.document import Page

# Of a longer text node, only this much is searched for prices. The rest is data or prose, not an offer.
MAX_RUN_LENGTH = 20_000


class JoinedRuns:
    def __init__(self, page: Page, start: int, stop: int | None) -> None:
        self.page, self.start = page, start
        runs = page.outline.runs[start:stop]
        self.text = "".join(runs)
        if len(self.text) > MAX_RUN_LENGTH and max(map(len, runs)) > MAX_RUN_LENGTH:
            runs = [run[:MAX_RUN_LENGTH] for run in runs]
            self.text = "".join(runs)
        self.offsets = list(accumulate(map(len, runs), initial=0))

    def run_at(self, place: int) -> int:
        """Return the page's run that holds a character of the text."""
        return self.start + bisect_right(self.offsets, place) - 1

    def limits_at(self, place: int) -> tuple[int, int]:
        """Return where the run that holds a character begins and ends in the text."""
        index = bisect_right(self.offsets, place)
        return self.offsets[index - 1], self.offsets[index]
