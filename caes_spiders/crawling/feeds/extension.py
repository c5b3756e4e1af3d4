"""Scrapy's feed exports, given each page of a run once, and only after it is safely recorded."""

import asyncio
import logging
from typing import Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.extensions.feedexport import FeedExporter
from scrapy.settings import BaseSettings

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.feeds.exporters import EXPORTERS
from caes_spiders.crawling.feeds.feed_state import Delivery
from caes_spiders.crawling.frontier.journal import Outcome
from caes_spiders.crawling.signals import outcome_ready, outcomes_ended
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.pages import CrawledPage

logger = logging.getLogger(__name__)


class Formats:
    """An add-on that gives Scrapy CaES's formats, under any of the user's own."""

    def update_settings(self, settings: BaseSettings) -> None:
        settings["FEED_EXPORTERS_BASE"].update(EXPORTERS, "addon")


class Feeds(FeedExporter):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        crawl = Crawl.of(crawler)
        if not crawl.frontier:
            return super().from_crawler(crawler)
        try:
            feeds = cls(crawler)
        except NotConfigured:
            if crawler.settings["FEEDS"]:
                raise CaesError("A feed's format or storage is unknown. The log above says which.") from None
            raise
        crawler.signals.connect(feeds.open, signals.spider_opened)
        crawler.signals.connect(feeds.close, outcomes_ended)
        crawler.signals.connect(feeds.add, outcome_ready)
        return feeds

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.crawl, self.pages = Crawl.of(crawler), 0
        self.delivery = self.crawl.part(Delivery)

    def open(self, spider: Spider) -> None:
        self.spider = spider
        try:
            self.open_spider(spider)
        except KeyError as error:
            self.delivery.fail(f"its name has the unknown parameter {error}")

    def add(self, outcome: Outcome) -> None:
        if not isinstance(outcome.result, CrawledPage):
            self.delivery.drops.append(outcome.result)
        elif not self.delivery.is_broken:
            self.pages += 1
            try:
                self.item_scraped(outcome.result, self.spider)
                for file in self.delivery.open_files:
                    file.end_page(outcome.position)
            except Exception as error:
                logger.debug("Writing a feed failed", exc_info=True)
                self.delivery.fail(error)

    async def close(self, is_whole: bool) -> None:
        if self.delivery.is_broken or not (self.pages or is_whole):
            return
        await asyncio.sleep(0)  # A batch that has just filled up is whole.
        self.delivery.content = "partial" if not is_whole else "whole" if self.pages else "empty"
        await self.close_spider(self.spider)
        if self.delivery.open_files:
            self.delivery.fail("the log above says why")
