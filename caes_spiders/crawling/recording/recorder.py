"""Records how each page ended: in the knowledge base, then in the journal, and only then in the frontier.

Each step can be done twice with no harm. So after a kill at any moment, a page is either recorded everywhere
or fetched again.
"""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from scrapy import signals
from twisted.python.failure import Failure

from caes_spiders.crawling.component import Component
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.feeds.feed_state import Delivery
from caes_spiders.crawling.frontier import FrontierError
from caes_spiders.crawling.frontier.journal import Outcome
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.items import PageItem
from caes_spiders.crawling.recording.stored_run import StoredRun
from caes_spiders.crawling.recording.unread import UnreadCheck
from caes_spiders.crawling.signals import (
    crawl_closing,
    outcome_ready,
    outcomes_ended,
    page_dropped,
    pages_ending,
    pages_recorded,
)
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.pages import CrawledPage, values_of
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.run import DroppedPage
from caes_spiders.scoring.model_files import ModelError
from caes_spiders.store.database import DatabaseError
from caes_spiders.store.storage import Visit

logger = logging.getLogger(__name__)

# Seconds between writes. Even an empty one is made, as a sign of life.
WRITE_INTERVAL = 1
# Characters of HTML that may wait for a slow database before the crawl has to wait too.
MAX_BACKLOG = 30_000_000


@dataclass
class Backlog:
    """What has ended since the last write."""

    visits: list[Visit] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    ended: list[tuple[Target, Drop | None]] = field(default_factory=list)
    size: int = 0
    taken: asyncio.Event = field(default_factory=asyncio.Event)


def unread_cause(item: PageItem) -> str | None:
    """Return why a page must not replace the stored one. A user's own spider has no filter to drop a wall."""
    return None if any(record["price"] for record in item.records) else item.problem


class Recorder(Component):
    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.backlog, self.is_due = Backlog(), asyncio.Event()
        self.is_closing = self.is_broken = False
        self.writing: asyncio.Future[None] | None = None
        self.unread = crawl.part(UnreadCheck)
        connect = self.crawler.signals.connect
        connect(self.add_item, signals.item_scraped)
        connect(self.add_drop, page_dropped)
        connect(self.left_out, signals.item_dropped)
        connect(self.not_analysed, signals.item_error)
        connect(self.close, signals.spider_closed)
        # A user's own spider has a run only once it yields a page.
        if crawl.frontier:
            self.begin()

    @cached_property
    def run(self) -> StoredRun | None:
        database = self.crawl.database if self.crawl.configuration.record else None
        return StoredRun(self.crawl, database) if database else None

    @property
    def can_resume(self) -> bool:
        return bool(self.crawl.journal or self.crawl.task or self.crawl.plan.is_shared)

    def begin(self) -> None:
        if not self.writing:
            self.writing = asyncio.ensure_future(self.keep_writing(self.run))

    async def add_visit(self, item: PageItem) -> None:
        self.begin()
        if not self.run or item.target.key in self.crawl.replayed or unread_cause(item):
            return
        if self.crawl.has_other_workers:
            # Pause while this process writes to SQLite, for which the others wait. Beside the analysis,
            # the writing thread would wait 5 ms for the GIL after every row.
            with self.run.database.writing:
                pass
        while self.backlog.size > MAX_BACKLOG:
            await self.backlog.taken.wait()
        html, page = item.page.html, CrawledPage(**values_of(item))
        self.backlog.visits.append(Visit(page, html, item.template_id, validators=item.validators))
        self.backlog.size += len(html)

    def add_item(self, item: object) -> None:
        if isinstance(item, PageItem) and (cause := unread_cause(item)):
            self.add_drop(item.target, Drop(cause))
        elif isinstance(item, PageItem):
            self.backlog.ended.append((item.target, None))
            self.add_outcome(Outcome(item.target.key, CrawledPage(**values_of(item))))

    def add_drop(self, target: Target, drop: Drop) -> None:
        url, detail = plain_value(target.url[:2000]), plain_value(drop.detail)
        self.add_outcome(Outcome(target.key, DroppedPage(url=url, reason=drop.reason, detail=detail)))
        self.backlog.ended.append((target, drop))

    def add_outcome(self, outcome: Outcome) -> None:
        self.begin()
        self.backlog.outcomes.append(outcome)
        self.crawl.found += not self.crawl.frontier
        if not self.crawl.journal:
            self.crawler.signals.send_catch_log(outcome_ready, outcome=outcome)

    def left_out(self, item: object, exception: BaseException) -> None:
        if isinstance(item, PageItem):
            cause = exception.__cause__
            drop = cause if isinstance(cause, Drop) else Drop("pipeline", str(exception)[:200])
            self.crawl.drop(item.target, drop)

    def not_analysed(self, item: object, failure: Failure) -> None:
        # These are no fault of the page, which stays in the frontier.
        if isinstance(failure.value, ModelError | FrontierError):
            self.crawl.fail(str(failure.value), stop=True)
        elif isinstance(item, PageItem):
            self.crawl.drop(item.target, Drop("error", repr(failure.value)[:200]))

    def hurry(self) -> None:
        if self.backlog.outcomes:
            self.is_due.set()

    async def keep_writing(self, run: StoredRun | None) -> None:
        is_last = False
        while not is_last:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.is_due.wait(), WRITE_INTERVAL)
            self.is_due.clear()
            backlog, self.backlog, is_last = self.backlog, Backlog(), self.is_closing
            backlog.taken.set()
            if run and not self.is_broken:
                await self.store(run, backlog)
            # A crawl that cannot be resumed goes on without its database, so that its feed is whole.
            if not (self.is_broken and self.can_resume):
                await self.finish(backlog)

    async def store(self, run: StoredRun, backlog: Backlog) -> None:
        drops = [one.result for one in backlog.outcomes if not isinstance(one.result, CrawledPage)]
        # A site's templates are written out once for all its pages.
        templates, sites = self.crawl.templates, {visit.page.site or "" for visit in backlog.visits}
        learned = {site: templates.dump(site) for site in sites if site in templates.sites}
        visits = [replace(one, site_templates=learned.get(one.page.site or "")) for one in backlog.visits]
        try:
            await run.store(visits, drops)
        except Exception as error:
            logger.error("Storing failed: %s", error, exc_info=not isinstance(error, CaesError))
            self.is_broken = True
            if self.can_resume:
                self.crawl.fail(f"{error} With JOBDIR or `run`, the rest is still queued.", stop=True)
            else:
                self.crawl.fail(f"{error} The feed is complete, but later pages were not stored.")

    async def finish(self, backlog: Backlog) -> None:
        frontier, journal = self.crawl.frontier, self.crawl.journal
        try:
            if journal:
                journal.add(backlog.outcomes)
                for outcome in journal.unread() if self.crawl.is_first_worker else ():
                    self.crawler.signals.send_catch_log(outcome_ready, outcome=outcome)
            if frontier and backlog.outcomes:
                await self.crawl.consult(pages_ending, ended=backlog.ended)
                frontier.finish([outcome.key for outcome in backlog.outcomes])
                self.crawler.signals.send_catch_log(pages_recorded)
        except Exception as error:  # noqa: BLE001 - the crawl would wait for these pages for ever
            self.crawl.fail(str(error), stop=True)

    async def close(self, reason: str) -> None:
        if not self.writing:
            return
        await self.crawler.signals.send_catch_log_async(crawl_closing)
        self.is_closing = True
        self.is_due.set()
        await self.writing
        if self.crawl.frontier:
            with suppress(FrontierError):
                self.crawl.frontier.close()
        if reason == "start_error":
            self.crawl.fail("An error in CaES; see the log.")
        elif reason == "shutdown" and self.crawl.is_first_worker:
            self.crawl.notes.add("The crawl was stopped before its end.")
        elif reason not in ("finished", "failed", "shutdown"):
            self.crawl.incomplete.append(f"The crawl was closed early ({reason}).")
        await self.deliver(reason)
        # A shared run goes on when one of its workers leaves it.
        is_leaving = self.crawl.plan.options.run and reason not in ("finished", "failed")
        ends_run = self.crawl.is_first_worker and not self.crawl.task
        if self.run and ends_run and (self.crawl.is_cancelled or not is_leaving):
            self.run.end(
                "failed" if self.crawl.failure else "cancelled" if reason == "shutdown" else "finished"
            )
        if self.crawl.database:
            self.crawl.database.close()

    async def deliver(self, reason: str) -> None:
        """Have the feeds stored. Once that is done for a job at its end, nothing is left to resume."""
        crawl = self.crawl
        is_at_end = crawl.is_first_worker and reason == "finished" and not crawl.failure
        with suppress(DatabaseError):
            if is_at_end and crawl.frontier and (failure := self.unread.failure()):
                crawl.fail(failure)
        lacks_only_database = self.is_broken and not self.can_resume
        is_whole = reason not in ("failed", "shutdown") and (not crawl.failure or lacks_only_database)
        await self.crawler.signals.send_catch_log_async(outcomes_ended, is_whole=is_whole)
        if crawl.folder and is_at_end and not crawl.part(Delivery).has_failed:
            crawl.folder.finish()
