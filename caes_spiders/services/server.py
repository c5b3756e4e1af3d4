"""A workspace that serves strangers: it runs crawls and watches in the background, within limits."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from subprocess import DEVNULL
from typing import TypeVar

from caes_spiders.crawling.jobs import Job
from caes_spiders.schema.errors import CaesError, LimitError
from caes_spiders.services.background import Crawls
from caes_spiders.services.runners import UNTRUSTED
from caes_spiders.services.stale_pages import work_through
from caes_spiders.services.watching.timer import Scheduler
from caes_spiders.services.workspace import Workspace

Value = TypeVar("Value")

# Of the jobs that a request waits for, a few run at once and a few more queue.
MAX_RUNNING, MAX_WAITING = 4, 32
TIMEOUT = 300


class Server(Workspace):
    def __init__(self) -> None:
        super().__init__()
        self.crawls = Crawls(self)
        self.scheduler: Scheduler = Scheduler(
            self.database, lambda: work_through(self, self.scheduler.stopping)
        )
        self.begun, self.places = 0, asyncio.Semaphore(MAX_RUNNING)

    @asynccontextmanager
    async def place(self) -> AsyncIterator[None]:
        if self.begun >= MAX_RUNNING + MAX_WAITING:
            raise LimitError("Too many extractions are under way. Try again shortly.")
        self.begun += 1
        try:
            async with self.places:
                yield
        finally:
            self.begun -= 1

    async def run_job(self, call: Callable[[], Value], timeout: float = TIMEOUT) -> Value:
        """Return what a call gives in a process of its own, whose crawls reach no private host."""
        async with self.place():
            job = Job(call, environment=UNTRUSTED, log=DEVNULL)
            try:
                return await asyncio.wait_for(asyncio.wrap_future(job.answer), min(timeout, TIMEOUT))
            except TimeoutError:
                raise CaesError(
                    f"It took more than {min(timeout, TIMEOUT):g} seconds. Ask for less."
                ) from None
            finally:
                job.stop()

    def close(self) -> None:
        self.scheduler.close()
        self.crawls.close()
        super().close()
