"""robots.txt (RFC 9309). Scrapy's own middleware lets requests slip past while the file is on its way."""

import asyncio

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.datatypes import LocalCache
from scrapy.utils.httpobj import urlparse_cached

from caes_spiders.crawling.component import Component
from caes_spiders.crawling.drops import Drop

MAX_HOSTS, MAX_FILE_BYTES, MAX_CRAWL_DELAY = 1000, 500 * 1024, 10
PATIENCE = 10


class RobotsMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self.agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"].split("/")[0]
        self.rules: LocalCache[str, asyncio.Task[Protego]] = LocalCache(MAX_HOSTS)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        parts = urlparse_cached(request)
        url = f"{parts.scheme}://{parts.netloc}/robots.txt"
        if url not in self.rules:
            self.rules[url] = asyncio.create_task(self.fetch_rules(url, request.meta.get("trusted")))
        rules = await self.rules[url]
        if not rules.can_fetch(request.url, self.agent):
            raise Drop("robots", "forbidden by robots.txt")
        request.meta["crawl_delay"] = min(rules.crawl_delay(self.agent) or 0, MAX_CRAWL_DELAY)

    async def fetch_rules(self, url: str, trusted: str | None) -> Protego:
        """Return a host's rules. One that gives none allows everything."""
        patience = min(PATIENCE, self.crawler.settings.getfloat("DOWNLOAD_TIMEOUT"))
        meta = {
            "dont_obey_robotstxt": True,
            "trusted": trusted,
            "download_timeout": patience,
            "max_retry_times": 1,
        }
        try:
            response = await self.crawler.engine.download_async(Request(url, meta=meta))
        except Exception:  # noqa: BLE001 - the page's own request will meet the same fault, and count it
            return Protego.parse("")
        content = response.body[:MAX_FILE_BYTES] if response.status == 200 else b""
        return Protego.parse(content.decode("utf-8-sig", "replace"))
