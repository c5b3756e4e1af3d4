"""What CaES's middlewares, pipelines and extensions share: they are handed the crawl's state."""

from typing import Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from caes_spiders.crawling.context import Crawl


class Component:
    def __init__(self, crawl: Crawl) -> None:
        self.crawl, self.crawler = crawl, crawl.crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Crawl.of(crawler))


class FrontierComponent(Component):
    """A component for crawls that have a frontier, and so not for `scrapy shell` or a user's own spider."""

    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        if crawl.frontier is None:
            raise NotConfigured
        self.frontier = crawl.frontier
