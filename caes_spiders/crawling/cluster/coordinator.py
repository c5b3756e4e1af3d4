"""The crawl that a user started, when its pages are fetched by tasks. It fetches none itself.

With `run`, several commands may coordinate the same run, and each of them also does tasks.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import Connection, Row

from caes_spiders.crawling.cluster import broker
from caes_spiders.crawling.cluster.planning import batches, own_recipe, portable_recipe
from caes_spiders.crawling.cluster.supervisor import (
    RENEWALS_PER_LEASE,
    Supervisor,
    all_of,
    conclude,
    report_of,
)
from caes_spiders.crawling.component import Component
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.frontier.journal import Outcome
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.recording.stored_run import despite_outage
from caes_spiders.crawling.signals import crawl_closing, outcome_ready
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.pages import CrawledPage, values_of
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.run import Run
from caes_spiders.store import runs, tasks
from caes_spiders.store import tables as t
from caes_spiders.store.database import DatabaseError
from caes_spiders.store.pages import run_pages
from caes_spiders.text.urls import absolute_url

Value = TypeVar("Value")
SeedFinder = Callable[[], Awaitable[Iterable[Target]]]

POLL_INTERVAL = 0.5
# Seconds for which a cancelled run's tasks on other machines are waited for.
CANCEL_TIMEOUT = 5


def goes_to_workers(crawl: Crawl) -> bool:
    """Tell whether a server's or a watch's crawl can be left to `caes worker`s."""
    given = crawl.configuration
    if not (given.redis_url and given.record and crawl.database and portable_recipe(crawl)):
        return False
    with crawl.database.read() as connection:
        return tasks.count_workers(connection) > 0


class Coordinator(Component):
    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        if not (crawl.database and crawl.configuration.record):
            raise CaesError("The workers of a `run` meet in its database, so that must be on.")
        self.database, self.lease = crawl.database, crawl.configuration.lease
        self.supervisor = Supervisor(self.database, self.lease)
        self.working: set[asyncio.Future[str]] = set()
        self.ended: Run | None = None
        self.crawler.signals.connect(self.close, crawl_closing)

    @property
    def run_id(self) -> int:
        assert self.crawl.run_id
        return self.crawl.run_id

    async def write(self, work: Callable[[Connection], Value]) -> Value:
        return await despite_outage(self.crawl, self.database, work, writes=True)

    async def coordinate(self, find_seeds: SeedFinder) -> None:
        """Return once the run has ended, on whichever machines."""
        try:
            await self.write(partial(tasks.add_planning, run_id=self.run_id))
            while not (self.crawl.stopping or await self.has_ended()):
                if not await self.take_task(find_seeds):
                    await asyncio.sleep(POLL_INTERVAL)
        except DatabaseError as error:
            self.crawl.fail(f"{error} Run the command again to go on.", stop=True)

    async def take_task(self, find_seeds: SeedFinder) -> bool:
        self.working = {work for work in self.working if not work.done()}
        # Without `run`, this is a server's or a watch's crawl, which leaves the sites to the workers.
        has_place = self.crawl.plan.options.run and len(self.working) < self.crawl.jobs
        wanted = [
            t.tasks.c.run_id == self.run_id,
            *([] if has_place else [t.tasks.c.number == tasks.PLANNING]),
        ]
        if not (task := await self.write(lambda connection: tasks.claim(connection, self.lease, *wanted))):
            return False
        if task.number == tasks.PLANNING:
            await self.plan(task, find_seeds)
        else:
            work = partial(self.supervisor.work_on, task, own_recipe(self.crawl), self.crawl.plan.logins)
            self.working.add(asyncio.ensure_future(asyncio.to_thread(work)))
        return True

    async def plan(self, task: Row[Any], find_seeds: SeedFinder) -> None:
        finding = asyncio.ensure_future(find_seeds())
        try:
            while not (await asyncio.wait([finding], timeout=self.lease / RENEWALS_PER_LEASE))[0]:
                await self.write(lambda connection: tasks.renew(connection, task, self.lease))
        finally:
            finding.cancel()
        seeds, drops = self.within_limit(finding.result())
        planned, recipe = batches(seeds, self.crawl.plan.options.follow), portable_recipe(self.crawl)

        def store(connection: Connection) -> list[int]:
            if self.crawl.failure and not seeds:  # The next command searches again.
                tasks.release(connection, task, has_failed=False)
            elif tasks.finish(connection, task, report_of(self.crawl), found=len(drops)):
                tasks.add_tasks(connection, self.run_id, planned, recipe)
                runs.store_drops(connection, self.run_id, drops)
            free = tasks.free_tasks(connection, t.tasks.c.run_id == self.run_id, tasks.for_any_worker())
            return list(free) if tasks.count_workers(connection) else []

        for_workers, redis_url = await self.write(store), self.crawl.configuration.redis_url
        if self.crawl.failure and not seeds:
            self.crawl.fail(self.crawl.failure, stop=True)
        elif for_workers and redis_url:
            await asyncio.to_thread(broker.offer, redis_url, for_workers)

    def within_limit(self, given: Iterable[Target]) -> tuple[list[Target], list[tuple[str, str, str]]]:
        """Return the seeds to crawl, each once, and the drops of the others."""
        unique: dict[str, Target] = {}
        for seed in given:
            unique.setdefault(seed.key, seed)
        seeds, drops, most = list[Target](), [], self.crawl.plan.options.max_pages
        for seed in sorted(unique.values(), key=lambda seed: -seed.priority):
            if not absolute_url(None, seed.url):
                drops.append((plain_value(seed.url[:2000]), "bad_url", "not an http(s) URL"))
            elif len(seeds) == most:
                drops.append((seed.url, "max_pages", ""))
            else:
                seeds.append(seed)
        if left_out := sum(reason == "max_pages" for _, reason, _ in drops):
            self.crawl.incomplete.append(
                f"The crawl stopped at max_pages ({most}), with {left_out:,} more found."
            )
        return seeds, drops

    async def has_ended(self) -> bool:
        self.ended = await self.write(partial(conclude, run_id=self.run_id))
        if self.ended and self.ended["status"] == "cancelled":
            self.crawl.cancel()
        elif self.ended and self.ended["failure"]:
            self.crawl.fail(self.ended["failure"])
        return bool(self.ended)

    async def close(self) -> None:
        self.supervisor.stopping.set()
        await asyncio.gather(*self.working)
        try:
            if self.crawl.is_cancelled or not (self.ended or self.crawl.plan.options.run):
                await self.stop_tasks()
            if self.ended and not self.crawl.is_cancelled:
                await self.replay(self.ended)
        except DatabaseError as error:
            self.crawl.fail(str(error))

    async def stop_tasks(self) -> None:
        await self.write(partial(runs.ask_to_stop, run_id=self.run_id))
        of_run = t.tasks.c.run_id == self.run_id
        with suppress(TimeoutError):
            async with asyncio.timeout(CANCEL_TIMEOUT):
                while await self.write(
                    lambda connection: tasks.count_tasks(connection, of_run, tasks.is_held())
                ):
                    await asyncio.sleep(POLL_INTERVAL)

    async def replay(self, run: Run) -> None:
        """Hand the whole run to the feeds and the summary, as if this process had crawled it."""
        crawl, send = self.crawl, partial(self.crawler.signals.send_catch_log, outcome_ready)
        crawl.found, crawl.incomplete, crawl.coverage = run["found"], run["incomplete"], run["coverage"]
        with self.database.read() as connection:
            crawl.notes.update(all_of(tasks.reports(connection, self.run_id), "notes"))
            for drop in runs.read_drops(connection, self.run_id, None):
                send(outcome=Outcome("", drop))
            for page in run_pages(connection, self.run_id):
                send(outcome=Outcome("", CrawledPage(**values_of(page, CrawledPage))))
                await asyncio.sleep(0)  # Lets a feed's full batch be stored.
