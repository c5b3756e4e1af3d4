"""In a task of a shared run: pages that an earlier attempt stored, and the run's one `max_pages`."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from scrapy import Request
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response

from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.frontier import FrontierError
from caes_spiders.crawling.recording.stored_run import despite_outage
from caes_spiders.crawling.requests import target_of
from caes_spiders.crawling.signals import crawl_closing
from caes_spiders.store import tables as t
from caes_spiders.store import tasks
from caes_spiders.store.database import DatabaseError
from caes_spiders.store.pages import read_html
from caes_spiders.text.urls import page_key


class TaskMiddleware(FrontierComponent):
    """A stored page is not fetched again. It is analysed again, which finds the links that it led to."""

    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        if not (crawl.task and crawl.database):
            raise NotConfigured
        self.task, self.database = crawl.task, crawl.database
        with self.database.write() as connection:
            self.stored = tasks.take_up(connection, self.task)
        self.allowance = max(0, len(self.task.seeds) - len(self.stored))
        self.counted: set[str] = set()
        self.crawler.signals.connect(self.give_back, crawl_closing)

    async def process_request(self, request: Request) -> Response | None:
        if not (target := target_of(request)):
            return None
        try:
            page_id = self.stored.get(page_key(request.url))
            if page_id and (
                html := await despite_outage(self.crawl, self.database, partial(read_html, page_id=page_id))
            ):
                self.crawl.replayed.add(target.key)
                headers = {"Content-Type": "text/html; charset=utf-8"}
                return HtmlResponse(
                    request.url, headers=headers, body=html, encoding="utf-8", request=request
                )
            if (most := self.crawl.plan.options.max_pages) and target.key not in self.counted:
                await self.count_against(most)
                self.counted.add(target.key)
        except DatabaseError as error:
            raise FrontierError(str(error)) from error
        return None

    async def count_against(self, most: int) -> None:
        if not self.allowance:
            grant = partial(tasks.grant, task=self.task, max_pages=most)
            granted = await despite_outage(self.crawl, self.database, grant, writes=True)
            self.allowance += granted
        if not self.allowance:
            self.frontier.limits = replace(self.frontier.limits, max_pages=1)  # No further page is begun.
            self.frontier.add_gap(f"The run's tasks have used up max_pages ({most}).")
            raise Drop("max_pages")
        self.allowance -= 1

    def give_back(self) -> None:
        with suppress(DatabaseError), self.database.write() as connection:
            tasks.change(connection, self.task, granted=t.tasks.c.granted - self.allowance)
