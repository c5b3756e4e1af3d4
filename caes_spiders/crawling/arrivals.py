"""Lets a site's first pages wait, briefly, for the others that are on their way."""

import asyncio
import time
from collections.abc import Callable

from scrapy import Request, signals

from caes_spiders.crawling.component import Component
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.requests import target_of
from caes_spiders.crawling.signals import page_dropped
from caes_spiders.text.urls import site_of

# Each page that waits holds its tree in memory.
MAX_WAITING = 12
MAX_WAIT, POLL_INTERVAL = 5, 0.05
# Seconds in which a response to a user's own spider becomes an item, if it ever does.
CALLBACK_TIME = 0.25


class Arrivals(Component):
    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.coming: dict[str | Request, str | None] = {}
        """The site of each page under way, by its key or else by its request."""
        self.waiting = 0
        connect = self.crawler.signals.connect
        connect(self.expect, signals.request_scheduled)
        connect(self.arrive, page_dropped)
        connect(self.forget, signals.request_dropped)
        connect(self.forget, signals.request_left_downloader)

    def expect(self, request: Request) -> None:
        target = target_of(request)
        self.coming[target.key if target else request] = site_of(request.url)

    def arrive(self, target: Target) -> None:
        self.coming.pop(target.key, None)

    def forget(self, request: Request) -> None:
        if request in self.coming:
            asyncio.get_running_loop().call_later(CALLBACK_TIME, self.coming.pop, request, None)

    async def wait(self, target: Target, site: str, is_enough: Callable[[], bool]) -> None:
        """Note a page's arrival. Return when enough have come, or no more of its site will, or time is up."""
        self.arrive(target)
        if self.waiting >= MAX_WAITING:
            return
        self.waiting += 1
        deadline = time.monotonic() + MAX_WAIT
        try:
            while not is_enough() and time.monotonic() < deadline and self.has_more(site):
                await asyncio.sleep(POLL_INTERVAL)
        finally:
            self.waiting -= 1

    def has_more(self, site: str) -> bool:
        if self.crawl.stopping or not self.crawler.engine.running:
            return False
        frontier = self.crawl.frontier
        return bool(frontier and frontier.has_waiting(site)) or site in self.coming.values()
