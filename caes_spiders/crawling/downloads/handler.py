"""The download handler: fetches plainly or with the browser, unless the site has asked for a pause."""

import asyncio

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.downloads.browser.chromium import Browser
from caes_spiders.crawling.downloads.dns import connect_as_checked
from caes_spiders.crawling.downloads.refusals import Refusals
from caes_spiders.crawling.requests import info_of


class PageHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.crawl = Crawl.of(crawler)
        self.one_at_a_time = asyncio.Lock()

    async def download_request(self, request: Request) -> Response:
        kind = info_of(request).kind
        if kind == "service" or not self.crawl.frontier:
            return await super().download_request(request)
        site, refusals = request.meta["download_slot"], self.crawl.part(Refusals)
        # The pause may have begun while the request was in its download slot.
        refusals.check(site)
        if kind == "render":
            return await self.crawl.part(Browser).render(request)
        connect_as_checked()
        response = await super().download_request(request)
        refusals.note(site, response)
        # Unpacked and parsed, a page takes up to fifty times the memory, so a burst goes on one by one.
        async with self.one_at_a_time:
            await asyncio.sleep(0)
        return response
