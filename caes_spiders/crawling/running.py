"""Running one crawl to its end, for `scrapy crawl` and `caes crawl` alike."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess, Crawler

from caes_spiders.crawling.account import closing_account
from caes_spiders.errors import CaesError


def run_crawl(
    process: AsyncCrawlerProcess,
    crawler: Crawler,
    arguments: Mapping[str, Any],
    show: Callable[[], None] | None,
) -> None:
    """Crawl, and raise `CaesError` if that failed. With `show`, call it and then print the account."""
    crawl = process.crawl(crawler, **arguments)
    process.start()
    if crawl.done():
        crawl.result()
    failure, stats = getattr(crawler.spider, "failure", None), crawler.stats
    if show and (stats.get_value("caes/found") or not failure):
        show()
        print(closing_account(stats), file=sys.stderr)
    if failure:
        raise CaesError(failure)
    if any(name.startswith("feedexport/failed_count") for name in stats.get_stats()):
        raise CaesError("The feed could not be written. The log above says why.")
    if not crawl.done() or stats.get_value("finish_reason") == "start_error":
        raise CaesError("The crawl did not come to its end. The log above says why.")
