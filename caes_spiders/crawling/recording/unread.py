"""A crawl that could read no page has failed, even if it came to its end."""

from collections import Counter
from collections.abc import Mapping

from caes_spiders.crawling.component import Component
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.frontier.journal import Outcome
from caes_spiders.crawling.signals import outcome_ready
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.schema.run import GONE

# A page that is dropped for one of these has been read, and was not wanted.
FILTERED = ("unwanted", "noise", "pipeline")


class UnreadCheck(Component):
    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.has_read = False
        self.reasons: Counter[str] = Counter()
        self.first_cause = ""
        self.crawler.signals.connect(self.count, outcome_ready)

    def count(self, outcome: Outcome) -> None:
        if isinstance(result := outcome.result, CrawledPage):
            self.has_read = True
        else:
            self.reasons[result["reason"]] += 1
            cause = f"{result['reason']} ({result['detail']})" if result["detail"] else result["reason"]
            self.first_cause = self.first_cause or cause

    def failure(self) -> str | None:
        failure = unread_failure(self.has_read, self.reasons)
        return failure and f"{failure} The first was dropped: {self.first_cause}."


def unread_failure(kept: int, reasons: Mapping[str, int]) -> str | None:
    """Return why a run has nothing to show. A page that is gone is an answer, and no failure."""
    if kept or reasons.keys() & FILTERED or reasons.keys() <= {*GONE, "max_pages"}:
        return None
    counts = ", ".join(f"{reason} {count}" for reason, count in sorted(reasons.items()))
    return f"No page could be read ({counts})."
