"""Between the frontier and Scrapy: a page becomes a request only when its site's turn has come.

So nothing waits inside the downloader. A redirect, a retry or a page whose site asks for a pause goes back to
the frontier, and its slot goes to another site.
"""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from scrapy import Request, signals
from scrapy.http import Response
from twisted.python.failure import Failure

from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import Drop, Postponed, drop_for
from caes_spiders.crawling.frontier import FrontierError, Progress
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.gaps import Gaps
from caes_spiders.crawling.items import PageItem
from caes_spiders.crawling.recording.recorder import Recorder
from caes_spiders.crawling.requests import RequestInfo, target_of
from caes_spiders.crawling.signals import frontier_empty, page_dropped, pages_recorded
from caes_spiders.text.urls import absolute_url

Seeds = AsyncIterable[Sequence[Target]]

# Seconds between looks at a frontier that other workers change.
POLL_INTERVAL = 0.05
# For CONCURRENT_REQUESTS=0, which sets no limit.
MAX_DOWNLOADS = 1000


class Dispatcher(FrontierComponent):
    """Each request must end as an item or in `Crawl.drop`: until then its page counts as being worked on."""

    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.most_downloads = self.crawler.settings.getint("CONCURRENT_REQUESTS") or MAX_DOWNLOADS
        self.recorder, self.gaps = crawl.part(Recorder), Gaps(crawl)
        self.working: set[str] = set()
        self.downloading: dict[str, bool] = {}
        """By key, whether the site has been asked."""
        self.ended: dict[str, bool] = {}
        self.returned: list[Target] = []
        self.progress = Progress(0, 0, 0, 0, None)
        self.news = asyncio.Event()
        connect = self.crawler.signals.connect
        connect(self.note_asked, signals.request_reached_downloader)
        connect(self.note_answer, signals.response_received)
        connect(self.note_item, signals.item_scraped)
        connect(self.end_work, page_dropped)
        connect(self.note_crash, signals.spider_error)
        connect(self.wake, pages_recorded)

    async def requests(self, seeds: Seeds) -> AsyncIterator[Request]:
        """Yield the crawl's requests, for a spider's `start()`, until every page of the run is recorded."""
        seeding = asyncio.create_task(self.add_seeds(seeds))
        seeding.add_done_callback(lambda _: self.wake())
        try:
            while not self.crawl.stopping:
                self.news.clear()
                may_be_done = seeding.done() and not self.working
                for target in self.take():
                    if request := self.request_for(target):
                        yield request
                if seeding.done():
                    seeding.result()
                if may_be_done and not (self.working or self.progress.waiting):
                    if not self.progress.lent and await self.stays_empty():
                        self.gaps.conclude(self.progress)
                        return
                    self.recorder.hurry()
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(self.progress.wait or POLL_INTERVAL, POLL_INTERVAL)):
                        await self.news.wait()
        except FrontierError as error:
            self.crawl.fail(str(error), stop=True)
        finally:
            seeding.cancel()

    async def stays_empty(self) -> bool:
        await self.crawl.consult(frontier_empty)
        _, self.progress = self.frontier.take(0, {})
        self.crawl.found = self.progress.found
        if self.progress.waiting:
            self.wake()
        return not (self.progress.waiting or self.progress.lent)

    async def add_seeds(self, seeds: Seeds) -> None:
        while self.frontier.lacks_seeds() and not self.crawl.is_first_worker:
            await asyncio.sleep(POLL_INTERVAL)
        if not self.frontier.lacks_seeds():
            return
        async for targets in seeds:
            if self.progress.over_limit and targets and all(target.rank is None for target in targets):
                break
            self.frontier.add(targets)
            self.wake()
            await asyncio.sleep(0)
        self.frontier.end_seeds(done=not self.crawl.failure)

    def take(self) -> list[Target]:
        ended, self.ended, returned, self.returned = self.ended, {}, self.returned, []
        if returned:
            self.frontier.take(0, ended)
        for target in returned:
            self.frontier.put_back(target)
            self.working.discard(target.key)
        # While this worker analyses what it has just fetched, the site's turn is open to the others.
        gives_way = self.crawl.has_other_workers and any(key in self.working for key in ended)
        free = (
            0
            if gives_way or self.crawler.engine.needs_backout()
            else self.most_downloads - len(self.downloading)
        )
        targets, self.progress = self.frontier.take(free, ended)
        self.crawl.found = self.progress.found
        for target in targets:
            self.working.add(target.key)
            self.downloading[target.key] = False
        return targets

    def request_for(self, target: Target) -> Request | None:
        info = RequestInfo("page", target.trusted, target)
        meta = info.meta(redirect_times=len(target.redirects), retry_times=target.retries)
        try:
            url = target.location if target.redirects else absolute_url(None, target.url)
            return Request(url or "", errback=self.not_loaded, meta=meta, dont_filter=True)
        except ValueError:
            self.crawl.drop(target, Drop("bad_url", "not an http(s) URL"))
            return None

    def put_back(self, request: Request) -> bool:
        """Return a redirect or a retry to the frontier, and tell whether the request was one."""
        if not (target := target_of(request)):
            return False
        if request.meta["redirect_times"] > len(target.redirects):
            self.return_page(replace(target, redirects=[*target.redirects, request.url]))
        elif request.meta["retry_times"] > target.retries:
            self.return_page(replace(target, retries=request.meta["retry_times"]))
        else:
            return False
        return True

    def return_page(self, target: Target) -> None:
        self.end_download(target)
        self.returned.append(target)

    def not_loaded(self, failure: Any) -> None:
        target = target_of(failure.request)
        assert target
        if isinstance(failure.value, Postponed):
            self.return_page(target)
        elif isinstance(failure.value, FrontierError):
            self.crawl.fail(str(failure.value), stop=True)
        else:
            self.crawl.drop(target, drop_for(failure.value))

    def note_asked(self, request: Request) -> None:
        if (target := target_of(request)) and target.key in self.downloading:
            self.downloading[target.key] = True

    def note_answer(self, request: Request) -> None:
        if target := target_of(request):
            self.end_download(target)

    def note_item(self, item: object) -> None:
        if isinstance(item, PageItem):
            self.end_work(item.target)

    def note_crash(self, failure: Failure, response: Response | None) -> None:
        if isinstance(failure.value, FrontierError):
            self.crawl.fail(str(failure.value), stop=True)
        elif target := target_of(getattr(response, "request", None)):
            self.crawl.drop(target, Drop("error", repr(failure.value)[:200]))

    def end_download(self, target: Target) -> None:
        if target.key in self.downloading:
            self.ended[target.key] = self.downloading.pop(target.key)
        self.wake()

    def end_work(self, target: Target) -> None:
        self.end_download(target)
        self.working.discard(target.key)

    def wake(self) -> None:
        self.news.set()
