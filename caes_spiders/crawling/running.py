"""Running one crawl to its end, for `scrapy crawl` and `caes crawl` alike."""

import gc
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, cast

from scrapy.crawler import AsyncCrawlerProcess, Crawler

from caes_spiders.crawling.account import closing_account
from caes_spiders.errors import CaesError

if TYPE_CHECKING:
    from caes_spiders.spiders.search import SearchSpider

# New objects between two runs of the cycle collector. At Python's default it takes an eighth of a crawl.
COLLECT_AFTER = 30_000


def run_crawl(
    process: AsyncCrawlerProcess,
    crawler: Crawler,
    arguments: Mapping[str, Any],
    show: Callable[[], None] | None,
) -> None:
    """Crawl, and raise `CaesError` if that failed. With `show`, call it and then print the account."""
    gc.set_threshold(COLLECT_AFTER)
    crawl = process.crawl(crawler, **arguments)
    process.start()
    if crawl.done():
        crawl.result()
    spider = cast("SearchSpider", crawler.spider)
    failure, stats = spider.failure, crawler.stats
    if show and (stats.get_value("caes/found") or not failure):
        show()
        print(closing_account(stats, spider.notes), file=sys.stderr)
    if failure:
        raise CaesError(failure)
    if any(name.startswith("feedexport/failed_count") for name in stats.get_stats()):
        raise CaesError("The feed could not be written. The log above says why.")
    if not crawl.done() or stats.get_value("finish_reason") == "start_error":
        raise CaesError("The crawl did not come to its end. The log above says why.")
