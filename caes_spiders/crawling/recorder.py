"""Writes a run to the knowledge base from a thread, a batch at a time, so that downloads do not wait."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from scrapy import signals

from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.signals import page_dropped, page_found, pages_done
from caes_spiders.items import PageItem
from caes_spiders.knowledge.database import Database, DatabaseError
from caes_spiders.knowledge.runs import end_run, report_progress, start_run, store_drops
from caes_spiders.knowledge.storage import Visit, pack_html, store_pages
from caes_spiders.schema.pages import CrawledPage, values_of
from caes_spiders.schema.plain import plain_value

if TYPE_CHECKING:
    from caes_spiders.spiders.search import SearchSpider

logger = logging.getLogger(__name__)

# Seconds between batches. Even an empty one is written, as a sign of life.
INTERVAL = 1
# Bytes of compressed HTML that may wait for a slow database before the crawl has to wait too.
MAX_BACKLOG = 10_000_000


@dataclass
class Batch:
    pages: list[Visit] = field(default_factory=list)
    drops: list[tuple[str, str, str]] = field(default_factory=list)
    tickets: list[str] = field(default_factory=list)
    found: int = 0
    size: int = 0
    taken: asyncio.Event = field(default_factory=asyncio.Event)


class Recorder:
    def __init__(self, spider: "SearchSpider", database: Database) -> None:
        self.spider, self.database = spider, database
        self.batch, self.closing, self.is_broken = Batch(), asyncio.Event(), False
        arguments = spider.arguments
        with database.write() as connection:
            described = arguments.described() | {"shared": bool(arguments.run)}
            described |= {"watch": watch} if (watch := spider.settings["CAES_WATCH"]) else {}
            self.run_id = start_run(connection, spider.run_name, arguments.title, described)
        spider.crawler.stats.set_value("caes/run", self.run_id)
        self.writing = asyncio.ensure_future(self.keep_writing())
        spider.crawler.signals.connect(self.add_found, page_found)
        spider.crawler.signals.connect(self.add_drop, page_dropped)
        spider.crawler.signals.connect(self.close, signals.spider_closed)

    def add_found(self) -> None:
        self.batch.found += 1

    def add_drop(self, url: str, drop: Drop, ticket: str | None) -> None:
        self.batch.drops.append((plain_value(url[:2000]), drop.reason, plain_value(drop.detail)))
        self.batch.tickets += [ticket] if ticket else []

    async def add_page(self, item: PageItem) -> None:
        while self.batch.size > MAX_BACKLOG:
            await self.batch.taken.wait()
        html, templates = pack_html(item.page.html), self.spider.templates.dump(item.site or "")
        self.batch.pages.append(Visit(CrawledPage(**values_of(item)), html, item.template_id, templates))
        self.batch.tickets.append(item.ticket)
        self.batch.size += len(html)

    async def keep_writing(self) -> None:
        is_last = False
        while not is_last:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.closing.wait(), INTERVAL)
            batch, self.batch, is_last = self.batch, Batch(), self.closing.is_set()
            batch.taken.set()
            try:
                if not self.is_broken:
                    await asyncio.to_thread(self.write, batch)
            except Exception as error:
                logger.error("Storing failed: %s", error, exc_info=not isinstance(error, DatabaseError))
                self.is_broken = True
                self.spider.fail(f"{error} The feed is complete, but later pages were not stored.")
            self.spider.crawler.signals.send_catch_log(pages_done, tickets=batch.tickets)

    def write(self, batch: Batch, *, may_retry: bool = True) -> None:
        try:
            with self.database.write() as connection:
                if batch.pages:
                    store_pages(connection, batch.pages, self.run_id)
                store_drops(connection, self.run_id, batch.drops)
                report_progress(connection, self.run_id, batch.found)
        except DatabaseError:
            # A deadlock with another worker, or a lost connection, passes.
            if not may_retry:
                raise
            self.write(batch, may_retry=False)

    async def close(self, reason: str) -> None:
        self.closing.set()
        await self.writing
        failure = self.spider.failure or (
            "An error in CaES; see the log." if reason == "start_error" else None
        )
        status = "failed" if failure else "cancelled" if reason == "shutdown" else "finished"
        # A shared run goes on when one of its workers leaves.
        if reason == "finished" or not self.spider.arguments.run:
            with suppress(DatabaseError), self.database.write() as connection:
                end_run(connection, self.run_id, status, failure)
        self.database.close()
