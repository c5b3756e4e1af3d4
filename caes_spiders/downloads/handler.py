"""The download handler: waits for the site's turn, then fetches plainly or with the browser."""

import asyncio
import uuid
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, cast
from weakref import WeakValueDictionary

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from caes_spiders.crawling.drops import Drop
from caes_spiders.engines.search import MAX_WAIT
from caes_spiders.retry_after import retry_after

if TYPE_CHECKING:
    from caes_spiders.spiders.search import SearchSpider

# A site that asks for this many seconds of waiting, with no page in between, is given up.
MAX_WAITS = 4 * MAX_WAIT
UNSTATED_WAIT = 1


class PageHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.spider = cast("SearchSpider", crawler.spider)
        self.waits: Counter[str] = Counter()
        self.places: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self.door = asyncio.Lock()

    async def download_request(self, request: Request) -> Response:
        if request.meta.get("service") or not hasattr(self.spider, "ledger"):
            return await super().download_request(request)
        async with self.turn(site := request.meta["download_slot"], request.meta.get("crawl_delay", 0)):
            if request.meta.get("render"):
                return await self.spider.browser.render(request)
            response = await super().download_request(request)
            self.note_refusal(site, request, response)
        # Unpacked and parsed, a page takes up to fifty times the memory, so a burst goes on one by one.
        async with self.door:
            await asyncio.sleep(0)
        return response

    @asynccontextmanager
    async def turn(self, site: str, delay: float) -> AsyncIterator[None]:
        ledger, token = self.spider.ledger, uuid.uuid4().hex
        # With no DOWNLOAD_DELAY, Scrapy's own slots let a burst of requests past the limit.
        most = self.spider.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        async with self.places.setdefault(site, asyncio.Semaphore(most)):
            if self.waits[site] >= MAX_WAITS:
                raise Drop("rate_limited", "the site keeps asking to be left alone")
            while wait := ledger.take_turn(site, token, delay):
                await asyncio.sleep(wait)
            try:
                yield
            finally:
                ledger.end_turn(site, token)

    def note_refusal(self, site: str, request: Request, response: Response) -> None:
        """Leave the whole site alone for as long as a 429 or a 503 asks."""
        asked = retry_after((response.headers.get("Retry-After") or b"").decode("latin-1"))
        if response.status != 429 and (response.status != 503 or asked is None):
            self.waits.pop(site, None)
            return
        asked = UNSTATED_WAIT if asked is None else asked
        self.waits[site] += round(min(asked, MAX_WAIT))
        self.spider.ledger.hold(site, asked if asked <= MAX_WAIT else UNSTATED_WAIT)
        if asked > MAX_WAIT:
            request.meta["dont_retry"] = True
