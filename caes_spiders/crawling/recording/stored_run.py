"""A crawl's run in the knowledge base. It is written from a thread, so that downloads do not wait."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from sqlalchemy import Connection, select
from sqlalchemy.exc import InterfaceError, OperationalError

from caes_spiders.crawling.context import Crawl, Plan
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.run import DroppedPage
from caes_spiders.store import tables as t
from caes_spiders.store.catching_up import catch_up_after_run, compare_run
from caes_spiders.store.database import Database, DatabaseError
from caes_spiders.store.lessons.field_status import field_statuses, loss_notices
from caes_spiders.store.runs import end_run, is_asked_to_stop, report_progress, start_run, store_drops
from caes_spiders.store.storage import Visit, store_pages

logger = logging.getLogger(__name__)
Value = TypeVar("Value")

RETRY_INTERVAL = 0.5


class StoredRun:
    def __init__(self, crawl: Crawl, database: Database) -> None:
        self.crawl, self.database, plan = crawl, database, crawl.plan
        arguments = {**plan.arguments, "shared": plan.is_shared}
        if watch := crawl.configuration.watch:
            arguments["watch"] = watch
        if crawl.run_id is None:
            with database.write() as connection:
                if plan.options.run:
                    check_joining(connection, plan)
                crawl.run_id = start_run(connection, plan.name, plan.title, arguments)
        self.id = crawl.run_id
        crawl.crawler.stats.set_value("caes/run", self.id)

    async def store(self, visits: Sequence[Visit], drops: Sequence[DroppedPage]) -> None:
        """Store pages and drops in one transaction. Doing so twice does no harm."""

        def write(connection: Connection) -> bool:
            if visits:
                store_pages(connection, visits, self.id)
            store_drops(connection, self.id, [(one["url"], one["reason"], one["detail"]) for one in drops])
            # A task's coverage is only a part of the run's.
            report_progress(
                connection, self.id, self.crawl.found, None if self.crawl.task else self.crawl.coverage
            )
            return is_asked_to_stop(connection, self.id)

        if await despite_outage(self.crawl, self.database, write, writes=True):
            self.crawl.cancel()

    def end(self, status: str) -> None:
        with suppress(DatabaseError), self.database.write() as connection:
            end_run(connection, self.id, status, self.crawl.failure, self.crawl.incomplete)
        # A watch looks again before it compares.
        if not self.crawl.configuration.watch:
            with suppress(DatabaseError):
                compare_run(self.database, self.id)
                catch_up_after_run(self.database)
        with suppress(DatabaseError), self.database.read() as connection:
            self.crawl.notes.update(loss_notices(field_statuses(connection, self.id)))


def check_joining(connection: Connection, plan: Plan) -> None:
    if not (run := connection.execute(select(t.runs).where(t.runs.c.name == plan.name)).first()):
        return
    if run.status == "finished":
        raise CaesError(f"The run of this name has finished, as run {run.id}. Give a new run a new name.")
    if run.arguments != {**plan.arguments, "shared": True}:
        raise CaesError("A run of this name has other arguments. Repeat those, or choose another name.")


async def despite_outage(
    crawl: Crawl, database: Database, work: Callable[[Connection], Value], *, writes: bool = False
) -> Value:
    """Do work on the database in a thread. A server that has gone away is waited for, for CAES_OUTAGE."""

    def attempt() -> Value:
        with database.write() if writes else database.read() as connection:
            return work(connection)

    deadline = None
    while True:
        try:
            return await asyncio.to_thread(attempt)
        except DatabaseError as error:
            if not may_pass(database, error) or crawl.stopping or not crawl.crawler.engine.running:
                raise
            if deadline is None:
                logger.warning("Waiting for the database: %s", error)
                deadline = time.monotonic() + crawl.configuration.outage
            elif time.monotonic() > deadline:
                raise
        await asyncio.sleep(RETRY_INTERVAL)


def may_pass(database: Database, error: DatabaseError) -> bool:
    """Tell a lost connection or a deadlock from a lasting fault. SQLite has waited for its lock already."""
    return database.engine.name != "sqlite" and isinstance(error.__cause__, OperationalError | InterfaceError)
