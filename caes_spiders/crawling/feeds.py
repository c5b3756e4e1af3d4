"""Feeds that are checked at the start, with no loss of an earlier feed to a crawl that fails."""

import os
import re
from pathlib import Path
from typing import Any

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter

from caes_spiders.errors import CaesError
from caes_spiders.feeds.exporters import layout_for
from caes_spiders.feeds.formats import check_format


class Feeds(FeedExporter):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        for name, options in crawler.settings.getdict("FEEDS").items():
            if isinstance(name, Path) or not re.search(r":|%\(", name):
                check_writable(Path(name))
            check_format(options.get("format", ""))
            layout_for(options.get("fields") or crawler.settings.getdictorlist("FEED_EXPORT_FIELDS"))

    def item_scraped(self, item: Any, spider: Any) -> None:
        try:
            super().item_scraped(item, spider)
        except OSError as error:
            spider.fail(f"The feed cannot be written: {error.strerror}.", stop=True)

    async def close_spider(self, spider: Spider) -> None:
        for slot in self.slots if getattr(spider, "failure", None) else ():
            slot.store_empty = False
        await super().close_spider(spider)


def check_writable(path: Path) -> None:
    existing = next(place for place in (path, *path.absolute().parents) if place.exists())
    if existing.is_dir() == (existing == path) or not os.access(existing, os.W_OK):
        raise CaesError(f"Cannot write the feed to {path}. Name a file in a folder of yours.")
