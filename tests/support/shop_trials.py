"""Crawl random shops, many in one process: `python -m tests.support.shop_trials FIRST COUNT [TIMES]`.

Prints a line of JSON for each seed, and the count of each outcome at the end.
"""

import asyncio
import gc
import json
import logging
import os
import sys
from collections import Counter

from scrapy.crawler import AsyncCrawlerRunner
from scrapy.settings import Settings
from scrapy.utils.defer import deferred_from_coro
from scrapy.utils.reactor import install_reactor

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.running import COLLECT_AFTER
from caes_spiders.crawling.signals import outcome_ready
from caes_spiders.offers.distinct import DistinctOffers
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.spiders.search import SearchSpider
from tests.support.loopback import Site
from tests.support.random_shop import RandomShop

SETTINGS = {
    "DOWNLOAD_DELAY": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
    "RETRY_TIMES": 0,
    "CAES_DATABASE_URL": "off",
}
GOOD = ("equal", "equal, and incomplete after a fault", "incomplete after a fault")
MAX_PAGES, AT_ONCE = 300, 3


async def crawl_shop(runner, shop):
    """Return the offers, with the crawl's own account of itself."""
    site, offers = Site(), DistinctOffers()
    site.routes = shop

    def note(outcome):
        if isinstance(outcome.result, CrawledPage):
            offers.add(outcome.result)

    crawler = runner.create_crawler(SearchSpider)
    crawler.signals.connect(note, outcome_ready)
    await runner.crawl(
        crawler, urls=site.url + "/", follow="site", only=shop.only, render="never", max_pages=MAX_PAGES
    )
    await asyncio.to_thread(site.shutdown)
    site.server_close()
    crawl = Crawl.of(crawler)
    rows = sorted(
        (one["name"], one["price"] or "", one["url"].removeprefix(site.url), one["listed"]) for one in offers
    )
    return rows, [*crawl.incomplete, *filter(None, [crawl.failure])], crawl.coverage


def outcome_of(shop, rows, incomplete, coverage):
    found = [row[:2] for row in rows]
    is_equal = found == shop.offers
    # A product whose sizes could not be read stands for them.
    true = {*shop.offers, *((item.name, item.price) for item in shop.items if incomplete)}
    if Counter(row[:2] for row in rows if not row[3]) - Counter(true):
        pages = Counter((item.name, item.price) for item in shop.pages)
        is_apart = not Counter(row[:2] for row in rows if not row[3]) - pages - Counter(shop.offers)
        return "sizes as products of their own" if is_apart else "invented"
    if incomplete and not shop.was_faulty:
        return "incomplete though readable"
    if incomplete:
        return GOOD[1 if is_equal else 2]
    if not is_equal:
        return "wrong, with no word"
    return GOOD[0] if coverage["found"] == coverage["expected"] == len(shop.items) else "miscounted"


async def trial(runner, seed, times):
    crawls = [(shop, *await crawl_shop(runner, shop)) for shop in (RandomShop(seed) for _ in range(times))]
    shop, rows, *_ = crawls[0]
    outcomes = [outcome_of(*one) for one in crawls]
    is_unsteady = not shop.fault and any(one[1] != rows for one in crawls)
    outcome = next((one for one in outcomes if one not in GOOD), "unsteady" if is_unsteady else outcomes[0])
    line = {"seed": seed, "outcome": outcome, "requests": shop.requests}
    if outcome not in GOOD:
        line |= {
            "habits": shop.habits,
            "only": shop.only,
            "offers": shop.offers,
            "crawls": [one[1:] for one in crawls],
        }
    print(json.dumps(line), flush=True)
    return outcome


async def main(first, count, times=1):
    settings = Settings()
    settings.setmodule("caes_spiders.settings")
    settings.setdict(SETTINGS, "cmdline")
    gc.set_threshold(COLLECT_AFTER)
    runner, seeds, outcomes = AsyncCrawlerRunner(settings), iter(range(first, first + count)), Counter()

    async def work():
        for seed in seeds:
            outcomes.update([await trial(runner, seed, times)])

    await asyncio.gather(*(work() for _ in range(AT_ONCE)))
    print(json.dumps(outcomes))


if __name__ == "__main__":
    logging.basicConfig(level=os.environ.get("LOG_LEVEL", "ERROR"))
    install_reactor("twisted.internet.asyncioreactor.AsyncioSelectorReactor")
    from twisted.internet.task import react

    react(lambda _: deferred_from_coro(main(*map(int, sys.argv[1:]))))
