"""`--jobs`: further processes at the same run. They share its job folder, and the first writes the feeds."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from scrapy import signals

from caes_spiders.crawling.component import Component
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.frontier import FrontierError
from caes_spiders.crawling.jobs import Job
from caes_spiders.crawling.signals import crawl_closing
from caes_spiders.schema.errors import CaesError


class Report(NamedTuple):
    failure: str | None
    notes: set[str]
    crashed: Mapping[str, int]


Work = Callable[[Mapping[str, Any], int | None], Report]
"""What a further worker does, given the settings and the run's id."""


class Workers(Component):
    def __init__(self, crawl: Crawl, work: Work, count: int) -> None:
        super().__init__(crawl)
        self.work, self.count = work, count
        self.jobs: dict[Job[Report], asyncio.Future[None]] = {}
        self.is_closing = False
        self.crawler.signals.connect(self.start, signals.spider_opened)
        self.crawler.signals.connect(self.stop, crawl_closing)

    def start(self) -> None:
        crawl = self.crawl
        crawl.has_other_workers = True
        for _ in range(self.count):
            job = Job(partial(self.work, crawl.chosen_settings | {"FEEDS": {}}, crawl.run_id))
            self.jobs[job] = asyncio.ensure_future(self.watch(crawl, job))

    async def watch(self, crawl: Crawl, job: Job[Report]) -> None:
        try:
            report = await asyncio.wrap_future(job.answer)
        except CaesError:
            note = "A worker ended before its time, and the others did its pages."
            report = Report(None, set() if self.is_closing else {note}, {})
        if crawl.frontier:
            with suppress(FrontierError):
                crawl.frontier.take_back(job.process.pid)
        crawl.notes.update(report.notes)
        for name, count in report.crashed.items():
            self.crawler.stats.inc_value(f"caes/crashed/{name}", count)
        if report.failure:
            crawl.fail(report.failure, stop=True)

    async def stop(self) -> None:
        self.is_closing = True
        for job in self.jobs:
            job.process.terminate()
        await asyncio.gather(*self.jobs.values())
