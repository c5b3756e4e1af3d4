"""The spider: keywords to addresses, addresses to pages. The pipelines do the rest."""

import asyncio
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from caes_spiders.analysis.models import ModelError
from caes_spiders.analysis.templates import Templates
from caes_spiders.crawling import configuration
from caes_spiders.crawling.drops import Drop, drop_for
from caes_spiders.crawling.signals import page_dropped, page_found
from caes_spiders.demo import NOTICE
from caes_spiders.downloads.browser import Browser
from caes_spiders.downloads.gate import Gate, origin_of
from caes_spiders.engines import gather_results
from caes_spiders.engines.search import Search, SearchError
from caes_spiders.items import PageItem
from caes_spiders.middlewares.page_filter import PageResponse
from caes_spiders.page.urls import absolute_url, page_key
from caes_spiders.spiders.arguments import read_arguments
from caes_spiders.spiders.engine_web import EngineWeb
from caes_spiders.spiders.following import links_to_follow
from caes_spiders.spiders.order import Order


class SearchSpider(Spider):
    name = "search"
    failure: str | None = None
    """Why the crawl failed, in words for its user."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **given: Any) -> Self:
        spider = super().from_crawler(crawler)
        spider.prepare(given)
        crawler.signals.connect(spider.follow, signals.item_scraped)
        crawler.signals.connect(spider.left_out, signals.item_dropped)
        crawler.signals.connect(spider.not_analysed, signals.item_error)
        return spider

    def prepare(self, given: dict[str, Any]) -> None:
        """Check settings and arguments, and gather what the middlewares and pipelines share."""
        settings = self.settings
        self.notes: set[str] = set()
        configuration.check_settings(settings)
        self.services = configuration.search_settings(settings)
        self.trusts_arguments = settings.getbool("CAES_TRUST_ARGUMENTS")
        self.database = configuration.open_database(settings)
        self.profile = configuration.profile_for(settings, self.database)
        self.arguments = read_arguments(given, self.services, self.profile, allow_files=self.trusts_arguments)
        self.ledger = configuration.open_ledger(self, self.arguments.run)
        self.run_name = self.ledger.join(self.arguments.described()) or given.get("_job")
        self.order = Order(self.database, self.arguments.q, self.profile)
        self.templates = Templates()
        self.gate = Gate(
            settings.getbool("CAES_ALLOW_PRIVATE_HOSTS"), self.profile.black_list, self.demo_port()
        )
        self.browser = Browser(self.crawler, self.gate, self.notes)
        if self.arguments.lang:
            settings["DEFAULT_REQUEST_HEADERS"]["Accept-Language"] = self.arguments.lang

    def demo_port(self) -> int | None:
        """Start the sample web if the crawl is about it."""
        if not self.arguments.is_sample:
            return None
        from caes_spiders.demo.server import start_demo

        port = start_demo()
        self.settings.set("DOWNLOAD_DELAY", 0, "spider")
        return port

    async def start(self) -> AsyncIterator[Request]:
        if self.gate.demo_port:
            self.notes.add(NOTICE)
        if not await self.ledger.claim_search():
            self.notes.add("This went on with a crawl that was begun before, and counts only its own part.")
            return
        addresses = self.arguments.urls or await self.search()
        ranked = [(self.order.priority(url), rank, url) for rank, url in enumerate(addresses, 1)]
        for priority, rank, url in sorted(ranked, key=lambda entry: -entry[0]):
            meta = {
                "rank": rank,
                "follow": True,
                "trusted": self.trusted(url if self.arguments.urls else None),
            }
            if request := self.request_for(url, priority, meta):
                yield request
        self.ledger.end_search(done=not self.failure)

    async def search(self) -> list[str]:
        given, results = self.arguments, dict[str, str]()
        search = Search(
            given.q or "",
            given.max_results,
            given.site,
            given.lang,
            given.country,
            self.services,
            self.profile,
        )
        try:
            await gather_results(
                given.engine or "", search, EngineWeb(self.crawler, self.trusted(None)), results
            )
        except SearchError as error:
            self.fail(f"{error}{f' The first {len(results)} results were crawled.' * bool(results)}")
        if not results and not self.failure:
            self.notes.add("The search has no results.")
        return list(results.values())

    def trusted(self, url: str | None) -> str | None:
        """Return the origin that the operator named, and that may so be private."""
        named = url or self.arguments.site_address
        return origin_of(named) if named and self.trusts_arguments else None

    def request_for(self, url: str, priority: int, meta: dict[str, Any]) -> Request | None:
        """Return the request for a page, unless the crawl has it already or cannot take it."""
        try:
            meta |= {"page": True, "url": url, "ticket": page_key(url)}
            request = Request(absolute_url(None, url) or "", self.parse, errback=self.not_loaded, meta=meta)
        except ValueError:
            self.crawler.signals.send_catch_log(page_found)
            self.drop({"url": url}, Drop("bad_url", "not an http(s) address"))
            return None
        # The ledger keeps duplicates out. Scrapy's filter would lose redirects without a count.
        request.priority, request.dont_filter = priority, True
        admitted = self.ledger.admit(request, self.arguments.max_pages)
        if admitted is False:
            self.notes.add(f"The crawl stopped at max_pages ({self.arguments.max_pages}).")
        if admitted or (admitted is False and meta["rank"]):
            self.crawler.signals.send_catch_log(page_found)
        if admitted is False and meta["rank"]:
            self.drop({"url": url}, Drop("max_pages"))
        return request if admitted else None

    def parse(self, response: Response, **_: Any) -> PageItem | None:
        assert isinstance(response, PageResponse)
        if not self.ledger.is_first(page_key(response.url), response.meta["ticket"]):
            self.drop(response.meta, Drop("duplicate", f"leads to {response.url[:200]}"))
            return None
        now = datetime.now(UTC).isoformat(timespec="seconds")
        item = PageItem(
            query=self.arguments.q, rank=response.meta["rank"], fetched_at=now, rendered=response.rendered
        )
        item.url, item.page, item.ticket = response.url, response.page, response.meta["ticket"]
        return item

    def follow(self, item: PageItem, response: Response) -> None:
        if not (self.arguments.follow and response.meta["follow"]):
            return
        for url, is_list in links_to_follow(item, self.arguments.follow, self.profile, self.ledger):
            meta = {"rank": None, "follow": is_list, "trusted": response.meta["trusted"]}
            if request := self.request_for(url, self.order.priority(url), meta):
                self.crawler.engine.crawl(request)

    def not_loaded(self, failure: Failure) -> None:
        self.drop(failure.request.meta, drop_for(failure.value))  # type: ignore[attr-defined, arg-type]

    def left_out(self, response: Response, exception: BaseException) -> None:
        cause = exception.__cause__
        self.drop(response.meta, cause if isinstance(cause, Drop) else Drop("pipeline", str(exception)[:200]))

    def not_analysed(self, response: Response, failure: Failure) -> None:
        if isinstance(failure.value, ModelError):
            self.fail(str(failure.value), stop=True)
        self.drop(response.meta, Drop("error", repr(failure.value)[:200]))

    def drop(self, meta: dict[str, Any], drop: Drop) -> None:
        self.crawler.signals.send_catch_log(
            page_dropped, url=meta["url"], drop=drop, ticket=meta.get("ticket")
        )

    def fail(self, message: str, *, stop: bool = False) -> None:
        """Mark the crawl as failed. Unless told to stop, it still finishes the pages that it has."""
        for key in filter(None, map(self.services.get, configuration.KEYS)):
            message = message.replace(key, "[key]")
        if not self.failure:
            self.failure = message
            self.logger.info("The crawl fails: %s", message)
        if stop and self.crawler.engine.spider:
            self.stopping = asyncio.ensure_future(self.crawler.engine.close_spider_async(reason="failed"))
