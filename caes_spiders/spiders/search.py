"""The spider: keywords to URLs, URLs to pages. The pipelines do the rest."""

from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response

from caes_spiders.crawling.cluster.coordinator import Coordinator, goes_to_workers
from caes_spiders.crawling.context import Crawl, Plan
from caes_spiders.crawling.dispatcher import Dispatcher
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.items import PageItem
from caes_spiders.crawling.opening import open_frontier
from caes_spiders.crawling.requests import target_of
from caes_spiders.crawling.signals import page_analysed
from caes_spiders.middlewares.conditional import validators_of
from caes_spiders.middlewares.page_filter import PageResponse
from caes_spiders.schema.things import kinds
from caes_spiders.spiders.arguments import read_arguments
from caes_spiders.spiders.exploring import Explorer
from caes_spiders.spiders.following import Follower, check_login
from caes_spiders.spiders.sample_web import serve_sample_web
from caes_spiders.spiders.seeds import Seeds
from caes_spiders.text.urls import page_key


class SearchSpider(Spider):
    name = "search"
    custom_settings = {"SCHEDULER": "caes_spiders.crawling.scheduler.Scheduler"}  # noqa: RUF012

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **given: Any) -> Self:
        spider = super().from_crawler(crawler)
        spider.prepare(Crawl.of(crawler), given)
        crawler.signals.connect(spider.follow, page_analysed)
        return spider

    def prepare(self, crawl: Crawl, given: dict[str, Any]) -> None:
        """Check the arguments, and tell the crawl what its components need to know of them."""
        configuration = crawl.configuration
        arguments = read_arguments(
            given, configuration.services, crawl.profile, allow_files=configuration.trust_arguments
        )
        crawl.profile = crawl.profile.asking_for(arguments.field, arguments.schema_)
        self.crawl, self.arguments, self.scope = crawl, arguments, arguments.scope
        serve_sample_web(crawl, arguments)
        self.frontier = open_frontier(crawl, arguments.described(), arguments.max_pages, arguments.run)
        crawl.plan = Plan(
            title=arguments.title,
            arguments=arguments.described(),
            options=arguments,
            name=arguments.run or self.frontier.name or given.get("_job"),
            render=arguments.render,
            uploaded_cookies=given.get("_cookies"),
            logins=arguments.logins,
            asked=(
                *crawl.profile.columns,
                *(kinds()[name].wanted for name in arguments.only if name in kinds()),
            ),
        )
        is_background = (given.get("_job") or configuration.watch) and not (crawl.task or crawl.folder)
        if arguments.run or (is_background and goes_to_workers(crawl)):
            crawl.plan = replace(crawl.plan, is_shared=True)
            crawl.part(Coordinator)
        self.follower = self.new_follower()
        if arguments.lang:
            self.settings["DEFAULT_REQUEST_HEADERS"]["Accept-Language"] = arguments.lang

    def new_follower(self) -> Follower:
        return (Explorer if "site" in self.arguments.follow else Follower)(self.crawl, self.arguments)

    async def start(self) -> AsyncIterator[Request]:
        async for request in self.crawl.part(Dispatcher).requests(Seeds(self.follower)):
            yield request

    async def parse(self, response: Response, **_: Any) -> PageItem | None:
        target = target_of(response.request)
        assert target and isinstance(response, PageResponse)
        try:
            check_login(target.url, response.page)
            if not self.frontier.is_first(page_key(response.url), target.key):
                raise Drop("duplicate", f"leads to {response.url[:200]}")
        except Drop as drop:
            self.crawl.drop(target, drop)
            return None
        item = PageItem.of(response.page, target, query=self.arguments.q, rank=target.rank)
        item.rendered = response.rendered
        if not item.rendered:
            item.validators = validators_of(response)
        if target.redirects or response.rendered:
            item.redirected_from = [url for url in (target.url, *target.redirects) if url != item.url]
        return item

    async def follow(self, item: PageItem) -> None:
        """Queue what a page leads to, and then leave it out unless the user wants it."""
        await self.follower.follow(item)
        if not self.scope.wants(item):
            raise Drop(
                "unwanted",
                f"a page of type {item.page_type}" if self.scope.includes(item.url) else "not included",
            )
