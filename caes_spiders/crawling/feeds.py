"""A crawl's feeds: checked at the start, given each page once, and never a broken one over an earlier one."""

import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter
from w3lib.url import file_uri_to_path

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.feed_files import FeedFile, FeedFolder, feed_file
from caes_spiders.crawling.signals import outcome_ready, outcomes_ended
from caes_spiders.errors import CaesError
from caes_spiders.feeds import exporters
from caes_spiders.feeds.files import FOLDER
from caes_spiders.feeds.formats import check_format
from caes_spiders.frontier.journal import Outcome
from caes_spiders.schema.pages import CrawledPage

logger = logging.getLogger(__name__)


class Feeds(FeedExporter):
    """Writes plain local files itself. Scrapy keeps the rest: other storages, batches and compression."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not Crawl.of(crawler).frontier:
            return super().from_crawler(crawler)
        feeds = cls(crawler)
        feeds.take_local_feeds()
        crawler.signals.connect(feeds.open_spider, signals.spider_opened)
        crawler.signals.connect(feeds.add, outcome_ready)
        crawler.signals.connect(feeds.close, outcomes_ended)
        return feeds

    def take_local_feeds(self) -> None:
        self.crawl, self.pages = Crawl.of(self.crawler), 0
        self.local: dict[str, FeedFile | FeedFolder] = {}
        plan, literal = self.crawl.plan, [n for n in self.settings.getdict("FEEDS") if isinstance(n, Path)]
        for uri, options in self.feeds.items():
            check_format(options["format"])
            exporters.layout_for(options["fields"], plan.rows, plan.asked)
            exporter = self.exporters[options["format"]]
            if issubclass(exporter, exporters.FeedExporter | exporters.ChosenFields):
                layout = {"rows": plan.rows, "asked": plan.asked}
                options["item_export_kwargs"] = layout | options["item_export_kwargs"]
            is_template = "%(" in uri and Path(uri) not in literal
            if not is_template and (path := local_path(uri, options)):
                check_writable(path, is_folder=options["format"] == FOLDER)
                self.local[uri] = (
                    FeedFolder(path)
                    if options["format"] == FOLDER
                    else feed_file(self.crawl, path, exporter, options)
                )
        self.options = {uri: self.feeds.pop(uri) for uri in self.local}

    def add(self, outcome: Outcome) -> None:
        if not isinstance(result := outcome.result, CrawledPage):
            self.on_each(lambda _, feed: feed.add_drop(result))
            return
        page, self.pages = result, self.pages + 1
        self.on_each(lambda uri, feed: self.filters[uri].accepts(page) and feed.add(page, outcome.position))
        try:
            self.item_scraped(page, self.crawler.spider)  # type: ignore[arg-type]
        except OSError as error:
            self.fail(error)

    async def close(self) -> None:
        # A crawl that failed with nothing to show leaves the earlier feed where it is.
        is_void = self.crawl.failure and not self.pages

        def close_one(uri: str, feed: FeedFile | FeedFolder) -> None:
            if is_void or not (self.pages or self.options[uri]["store_empty"]):
                feed.abandon()
            else:
                feed.close()
                logger.info("Stored the feed in %s", feed.path)

        self.on_each(close_one)
        for slot in self.slots if is_void else ():
            slot.store_empty = False
        await self.close_spider(self.crawler.spider)  # type: ignore[arg-type]

    def on_each(self, action: Callable[[str, FeedFile | FeedFolder], object]) -> None:
        for uri, feed in list(self.local.items()):
            try:
                action(uri, feed)
            except Exception as error:
                logger.debug("Writing %s failed", uri, exc_info=True)
                self.local.pop(uri).abandon()
                self.fail(error)

    def fail(self, error: Exception) -> None:
        self.crawl.has_broken_feed = True
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        self.crawl.fail(f"The feed cannot be written: {cause}.", stop=True)


def local_path(uri: str, options: dict[str, Any]) -> Path | None:
    """Return the file or folder that a feed is, unless it is a device or needs Scrapy's own handling."""
    scheme = urlsplit(uri).scheme
    is_remote = len(scheme) > 1 and scheme != "file"  # One letter is a drive.
    if is_remote or uri.startswith("/dev/std") or options.get("postprocessing"):
        return None
    path = Path(file_uri_to_path(uri) if scheme == "file" else uri)
    return None if path.is_char_device() or path.is_fifo() else path.resolve()


def check_writable(path: Path, *, is_folder: bool) -> None:
    existing = next(place for place in (path, *path.parents) if place.exists())
    must_be_folder = is_folder or existing != path
    if existing.is_dir() != must_be_folder or not os.access(existing, os.W_OK):
        raise CaesError(f"Cannot write the feed to {path}. Name a file in a folder of yours.")
