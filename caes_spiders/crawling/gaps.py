"""What makes a crawl incomplete: its cap, a list that did not load, or a site that could not be asked."""

from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.drops import Drop
from caes_spiders.frontier import Progress
from caes_spiders.frontier.target import Target

# A page that is dropped for one of these hides no others.
HARMLESS = ("duplicate", "unwanted", "not_html", "black_list", "bad_url", "max_pages")
NAMED_GAPS = 5


def gap_for(target: Target, drop: Drop) -> str | None:
    """Return what the crawl misses by a drop, beyond the one page."""
    if drop.is_site_wide:
        return f"The site {target.site} could not be crawled: {drop}."
    if target.follow and drop.reason not in HARMLESS:
        return f"The list page {target.url[:200]} was lost ({drop.reason})."
    return None


class Gaps(FrontierComponent):
    async def conclude(self, progress: Progress) -> None:
        """Count the pages that the cap left out, and say why the run is incomplete if it is."""
        gaps = await self.frontier.gaps()
        if progress.over_limit:
            for target in await self.frontier.over_limit():
                self.crawl.drop(target, Drop("max_pages"))
            self.crawl.incomplete.append(
                f"The crawl stopped at max_pages ({self.crawl.plan.max_pages}), "
                f"with {progress.over_limit:,} more found."
            )
        self.crawl.incomplete += gaps[:NAMED_GAPS]
        if len(gaps) > NAMED_GAPS:
            self.crawl.incomplete.append(f"{len(gaps) - NAMED_GAPS:,} more lists or sites were lost.")
