"""A crawl's state. The spider and the components are handed it, so that neither needs the other."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast

from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES
from sqlalchemy import Row

from caes_spiders.content.templates import Templates
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.frontier import FrontierError
from caes_spiders.crawling.frontier.job_folder import JobFolder
from caes_spiders.crawling.frontier.journal import Journal
from caes_spiders.crawling.frontier.local import Frontier
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.signals import page_dropped
from caes_spiders.schema.coverage import Coverage
from caes_spiders.schema.options import CrawlOptions
from caes_spiders.schema.profile import Profile
from caes_spiders.schema.user_schema import Wanted
from caes_spiders.settings.configuration import read_configuration
from caes_spiders.store.database import Database
from caes_spiders.store.user_profile import open_database, profile_for

logger = logging.getLogger(__name__)
Part = TypeVar("Part")


@dataclass(frozen=True)
class Plan:
    """What the components need to know of a crawl's arguments. The defaults suit a user's own spider."""

    title: str
    """What the run is listed under."""
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """As they are stored with the run."""
    options: CrawlOptions = field(default_factory=CrawlOptions.model_construct, repr=False)
    name: str | None = None
    """Crawls of one name are one run."""
    render: str = "never"
    is_shared: bool = False
    """Tasks fetch the pages, on this machine or others, and this crawl coordinates them."""
    uploaded_cookies: str | None = field(default=None, repr=False)
    """The text of a cookies.txt that came over HTTP, which is written nowhere."""
    logins: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Those that the user's URLs held."""
    asked: tuple[str | Wanted, ...] = ()
    """The fields and schemas that were asked for, which flat feeds give columns."""


class Crawl:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.configuration = read_configuration(crawler.settings)
        self.plan = Plan(title=crawler.spidercls.name)
        self.templates = Templates()
        self.frontier: Frontier | None = None
        """None under a user's own spider, which Scrapy schedules."""
        self.folder: JobFolder | None = None
        self.journal: Journal | None = None
        self.is_first_worker = True
        """Of the processes that one command starts, this one writes the feeds and ends the run."""
        self.has_other_workers = False
        self.jobs = 1
        self.run_id: int | None = None
        self.task: Row[Any] | None = None
        """The part of a shared run that this crawl is."""
        self.replayed: set[str] = set()
        """The keys of the pages that an earlier attempt at that task stored."""
        self.proxies: dict[str, str] = {}
        """By domain, a proxy that serves its hosts. Their names are not looked up."""
        self.found = 0
        self.coverage: Coverage | None = None
        """Only a crawl of whole sites has one."""
        self.notes: set[str] = set()
        """Remarks for the summary."""
        self.incomplete: list[str] = []
        """Why the crawl has missed pages, in whole sentences."""
        self.failure: str | None = None
        """Why the crawl failed, in words for its user."""
        self.is_cancelled = False
        self.stopping: asyncio.Future[None] | None = None
        self.parts: dict[object, object] = {}

    @staticmethod
    def of(crawler: Crawler) -> "Crawl":
        """Return a crawler's state, which is made when it is first asked for."""
        if "caes_crawl" not in vars(crawler):
            vars(crawler)["caes_crawl"] = Crawl(crawler)
        return cast(Crawl, vars(crawler)["caes_crawl"])

    def part(self, kind: Callable[["Crawl"], Part]) -> Part:
        """Return the crawl's one object of a kind that several components share, such as its gate."""
        if kind not in self.parts:
            self.parts[kind] = kind(self)
        return cast(Part, self.parts[kind])

    @cached_property
    def database(self) -> Database | None:
        return open_database(self.configuration)

    @cached_property
    def profile(self) -> Profile:
        return profile_for(self.configuration, self.database)

    @property
    def chosen_settings(self) -> dict[str, Any]:
        """The settings that the command was given."""
        settings, by_hand = self.crawler.settings, SETTINGS_PRIORITIES["cmdline"]
        return {name: settings[name] for name in settings if settings.getpriority(name) == by_hand}

    async def consult(self, signal: object, **values: object) -> None:
        """Await a signal's handlers, and raise what any of them has raised."""
        send = self.crawler.signals.send_catch_log_async
        for _, answer in await send(signal, dont_log=(Drop, FrontierError), **values):
            if isinstance(answer, Exception):
                raise answer

    def drop(self, target: Target, drop: Drop) -> None:
        self.crawler.signals.send_catch_log(page_dropped, target=target, drop=drop)

    def fail(self, message: str, *, stop: bool = False) -> None:
        """Mark the crawl as failed. Unless told to stop, it still finishes the pages that it has."""
        if not self.failure:
            self.failure = self.configuration.without_keys(message)
            logger.info("The crawl fails: %s", self.failure)
        if stop and not self.stopping:
            self.stopping = asyncio.ensure_future(self.stop("failed"))

    def cancel(self) -> None:
        """Stop as at Ctrl-C, because the run was cancelled from elsewhere."""
        if self.is_first_worker and not self.stopping:
            self.is_cancelled = True
            self.notes.add("The run was cancelled in the web application or through its API.")
            self.stopping = asyncio.ensure_future(self.stop("shutdown"))

    async def stop(self, reason: str) -> None:
        if self.crawler.engine.spider:
            await self.crawler.engine.close_spider_async(reason=reason)
