"""What makes a crawl incomplete: its cap, a list that did not load, or a site that could not be asked."""

from collections.abc import Sequence

from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.frontier import Progress
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.signals import pages_ending
from caes_spiders.schema.run import GONE

# A page that is dropped for one of these hides no others.
HARMLESS = ("duplicate", "unwanted", "not_html", "black_list", "bad_url", "max_pages")
UNREADABLE = ("scanned", "locked", "damaged")
NAMED_GAPS = 5


def gap_for(target: Target, drop: Drop) -> str | None:
    """Return what the crawl misses by a drop, beyond the one page."""
    # A URL that was asked for and is gone has been answered, and need not have been a list.
    is_gone = target.rank is not None and drop.reason in GONE
    # What a whole site lacks is worked out from its ledger, or by its map.
    if drop.reason in HARMLESS or is_gone or (target.within and target.rank is None):
        return None
    if not target.follow:
        is_lost = target.rank is None and drop.reason not in (*GONE, *UNREADABLE, "noise", "pipeline")
        return (
            f"Pages of {target.site} that its lists or sitemaps lead to were lost ({drop.reason})."
            if is_lost
            else None
        )
    if drop.is_site_wide:
        return f"The site {target.site} could not be crawled: {drop}."
    return f"The list page {target.url[:200]} was lost ({drop.reason})."


class Gaps(FrontierComponent):
    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.crawler.signals.connect(self.note, pages_ending)

    def note(self, ended: Sequence[tuple[Target, Drop | None]]) -> None:
        for gap in {gap_for(target, drop) for target, drop in ended if drop}:
            if gap:
                self.frontier.add_gap(gap)

    def conclude(self, progress: Progress) -> None:
        """Count the pages that the cap left out, and say why the run is incomplete if it is."""
        gaps = self.frontier.gaps()
        if progress.over_limit:
            for target in self.frontier.over_limit():
                self.crawl.drop(target, Drop("max_pages"))
            self.crawl.incomplete.append(
                f"The crawl stopped at max_pages ({self.crawl.plan.options.max_pages}), "
                f"with {progress.over_limit:,} more found."
            )
        self.crawl.incomplete += gaps[:NAMED_GAPS]
        if len(gaps) > NAMED_GAPS:
            self.crawl.incomplete.append(f"{len(gaps) - NAMED_GAPS:,} more lists or sites were lost.")
