"""Lets a site's first pages wait, briefly, for the others that are on their way."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from scrapy import Request, signals
from scrapy.crawler import Crawler

from caes_spiders.crawling.signals import page_dropped
from caes_spiders.page.urls import site_of

# Each page that waits holds its tree in memory.
MAX_WAITING, PATIENCE = 12, 5


class Arrivals:
    def __init__(self, crawler: Crawler) -> None:
        self.sites: dict[str, str | None] = {}
        self.coming: dict[str | None, int] = defaultdict(int)
        self.waiting: set[asyncio.Event] = set()
        crawler.signals.connect(self.expect, signals.request_reached_downloader)
        crawler.signals.connect(self.arrive, page_dropped)
        # In a shared run, a page that is queued may well go to another worker.
        if not crawler.settings.getbool("SCHEDULER_PERSIST"):
            crawler.signals.connect(self.expect, signals.request_scheduled)

    def expect(self, request: Request) -> None:
        if (ticket := request.meta.get("ticket")) and ticket not in self.sites:
            self.sites[ticket] = site = site_of(request.url)
            self.coming[site] += 1

    def arrive(self, ticket: str | None) -> None:
        if ticket in self.sites:
            site = self.sites.pop(ticket)
            self.coming[site] -= 1
            if not self.coming[site]:
                del self.coming[site]
        for waiter in self.waiting:
            waiter.set()

    async def wait(self, ticket: str, is_enough: Callable[[], bool]) -> None:
        """Note a page's arrival. Return when enough have come, or no more of its site will, or time is up."""
        site = self.sites.get(ticket)
        self.arrive(ticket)
        if len(self.waiting) >= MAX_WAITING:
            return
        self.waiting.add(news := asyncio.Event())
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                while site in self.coming and not is_enough():
                    news.clear()
                    await news.wait()
        self.waiting.remove(news)
