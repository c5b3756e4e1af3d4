"""Each host's robots.txt (RFC 9309): fetched once a day, and forbidding all while it is unreachable."""

import asyncio
import time
from dataclasses import dataclass
from urllib.parse import urlsplit

from protego import Protego
from scrapy import Request
from scrapy.utils.datatypes import LocalCache

from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import NO_ANSWER, Drop, Postponed, drop_for
from caes_spiders.crawling.frontier import FrontierError
from caes_spiders.crawling.requests import RequestInfo, info_of
from caes_spiders.text.urls import site_of

MAX_HOSTS, MAX_FILE_BYTES, MAX_CRAWL_DELAY = 10_000, 500 * 1024, 10
FETCH_TIMEOUT = 10
MAX_AGE = 24 * 3600
# By the fault, the seconds for which a site's pages wait before each new try. Then they are dropped,
# and the file is asked for again only after RECHECK_AFTER.
RETRY_WAITS = {"robots": (1, 3, 9), "connection": (2,), "timeout": (2,)}
RECHECK_AFTER = 60


@dataclass(frozen=True)
class Answer:
    """A host's rules, or the fault that forbids everything until it expires."""

    expires: float
    rules: Protego | None = None
    fault: Drop | None = None
    failures: int = 0


class Robots(FrontierComponent):
    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        settings = self.crawler.settings
        self.agent = settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"].split("/")[0]
        self.timeout = min(FETCH_TIMEOUT, settings.getfloat("DOWNLOAD_TIMEOUT"))
        self.answers: LocalCache[str, asyncio.Task[Answer]] = LocalCache(MAX_HOSTS)

    async def sitemaps(self, url: str, trusted: str | None) -> list[str]:
        """Return the sitemaps that the robots.txt of a URL's host names."""
        answer = await self.final_answer(url, trusted)
        return list(answer.rules.sitemaps) if answer.rules else []

    async def is_reachable(self, url: str, trusted: str | None) -> bool:
        fault = (await self.final_answer(url, trusted)).fault
        return not fault or fault.reason not in NO_ANSWER

    async def final_answer(self, url: str, trusted: str | None) -> Answer:
        while isinstance((answer := await asyncio.shield(self.asking(url, trusted))).fault, Postponed):
            await asyncio.sleep(answer.expires - time.monotonic())
        return answer

    async def check(self, request: Request) -> None:
        """Raise `Drop` or `Postponed` unless the request may be sent now."""
        asking = self.asking(request.url, info_of(request).trusted)
        is_fresh = not asking.done()
        answer = await asyncio.shield(asking)
        if fault := answer.fault:
            if isinstance(fault, Postponed):
                raise Postponed(answer.expires - time.monotonic(), fault.reason, fault.detail)
            raise Drop(fault.reason, fault.detail, is_site_wide=fault.is_site_wide)
        assert answer.rules
        if not answer.rules.can_fetch(request.url, self.agent):
            raise Drop("robots", "forbidden by robots.txt")
        # This request was given its turn before the site's pace was known.
        if is_fresh and (delay := self.crawl_delay(answer.rules)):
            raise Postponed(delay, "robots", "its Crawl-delay has not passed")

    def asking(self, page_url: str, trusted: str | None) -> asyncio.Task[Answer]:
        """Return the task that has the host's answer, or that is fetching it."""
        parts = urlsplit(page_url)
        url, failures = f"{parts.scheme}://{parts.netloc}/robots.txt", 0
        if task := self.answers.get(url):
            if not task.done() or task.result().expires > time.monotonic():
                return task
            failures = task.result().failures
        self.answers[url] = task = asyncio.create_task(self.ask(url, trusted, failures))
        return task

    async def ask(self, url: str, trusted: str | None, failures: int) -> Answer:
        site = site_of(url) or ""
        try:
            rules = await self.fetch_rules(url, trusted)
        except Postponed as pause:
            return Answer(time.monotonic() + pause.seconds, fault=pause, failures=failures)
        except Drop as fault:
            if failures >= len(waits := RETRY_WAITS.get(fault.reason, ())):
                return Answer(time.monotonic() + RECHECK_AFTER, fault=fault, failures=failures)
            wait = waits[failures]
            expires = time.monotonic() + wait
            self.frontier.hold(site, wait)
            return Answer(expires, fault=Postponed(wait, fault.reason, fault.detail), failures=failures + 1)
        if delay := self.crawl_delay(rules):
            self.frontier.hold(site, delay, delay)
        return Answer(time.monotonic() + MAX_AGE, rules)

    def crawl_delay(self, rules: Protego) -> float:
        return min(rules.crawl_delay(self.agent) or 0, MAX_CRAWL_DELAY)

    async def fetch_rules(self, url: str, trusted: str | None) -> Protego:
        """Return a host's rules. A missing file allows everything, and an unreachable one is a `Drop`."""
        meta = RequestInfo("file", trusted).meta(
            dont_obey_robotstxt=True, dont_retry=True, download_timeout=self.timeout
        )
        try:
            response = await self.crawler.engine.download_async(Request(url, meta=meta))
        except (Postponed, FrontierError):
            raise
        except Exception as error:
            drop = drop_for(error)
            if drop.is_site_wide:
                raise
            if drop.reason in NO_ANSWER:
                raise Drop(drop.reason, drop.detail, is_site_wide=True) from error
            return Protego.parse("")  # such as a redirect that leads nowhere (2.3.1.2)
        if response.status >= 500:
            raise Drop("robots", f"its robots.txt answers status {response.status}", is_site_wide=True)
        content = response.body[:MAX_FILE_BYTES] if 200 <= response.status < 300 else b""
        return Protego.parse(content.decode("utf-8-sig", "replace"))
