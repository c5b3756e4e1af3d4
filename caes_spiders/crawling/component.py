"""What CaES's middlewares and pipelines share: a way to the spider, which holds the crawl's state."""

from typing import TYPE_CHECKING, Self, cast

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

if TYPE_CHECKING:
    from caes_spiders.spiders.search import SearchSpider


class Component:
    def __init__(self, crawler: Crawler) -> None:
        if not hasattr(crawler.spider, "ledger"):
            raise NotConfigured  # as under `scrapy shell` and `scrapy fetch`
        self.crawler = crawler
        self.spider = cast("SearchSpider", crawler.spider)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
