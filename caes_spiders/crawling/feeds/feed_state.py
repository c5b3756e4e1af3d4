"""What the feeds of one crawl share: how the crawl ended, and which files are open."""

from typing import Literal, Protocol

from caes_spiders.crawling.component import Component
from caes_spiders.crawling.context import Crawl
from caes_spiders.schema.run import DroppedPage


class OpenFile(Protocol):
    def end_page(self, position: int) -> None:
        """Note that a page has been exported. `position` is its place in the journal."""

    def abandon(self) -> None:
        """Leave the file as it was at its last whole page."""


class Delivery(Component):
    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.content: Literal["whole", "partial", "empty"] = "whole"
        self.open_files: list[OpenFile] = []
        self.drops: list[DroppedPage] = []
        self.withheld: list[str] = []
        """The feeds that were left as they were, because the crawl kept no page."""
        self.is_broken = False

    @property
    def has_failed(self) -> bool:
        """Whether a feed could not be written, here or by one of Scrapy's storages."""
        counts = self.crawler.stats.get_stats()
        return self.is_broken or any(name.startswith("feedexport/failed_count") for name in counts)

    def fail(self, cause: object) -> None:
        """Stop the crawl, as a feed cannot be written."""
        self.is_broken = True
        while self.open_files:
            self.open_files.pop().abandon()
        words = getattr(cause, "strerror", None) or str(cause).rstrip(".")
        self.crawl.fail(f"The feed cannot be written: {words}.", stop=True)
