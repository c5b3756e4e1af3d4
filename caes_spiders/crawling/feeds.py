"""Feeds: flat CSV, XML with any labels, and no loss of an earlier feed to a crawl that fails."""

import csv
import io
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO
from xml.sax.xmlreader import AttributesImpl

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter, XmlItemExporter
from scrapy.extensions.feedexport import FeedExporter

from caes_spiders.errors import CaesError
from caes_spiders.feeds.rows import COLUMNS, flat_rows

XML_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
# Their keys come from pages and users.
LABELLED_FIELDS = ("fields", "extras")


class Feeds(FeedExporter):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        for name, options in crawler.settings.getdict("FEEDS").items():
            if isinstance(name, Path) or not re.search(r":|%\(", name):
                check_writable(Path(name))
            wanted = options.get("fields") or crawler.settings.getdictorlist("FEED_EXPORT_FIELDS")
            if options.get("format") == "csv" and (unknown := [f for f in wanted if f not in COLUMNS]):
                raise CaesError(f"CSV has no column {unknown[0]!r}: choose from {', '.join(COLUMNS)}.")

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


class FlatCsvExporter(BaseItemExporter):
    """A row for each product or record, otherwise for the page."""

    def __init__(self, file: BinaryIO, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self.is_new = not file.seekable() or file.tell() == 0
        self.stream = io.TextIOWrapper(file, "utf-8", newline="", write_through=True)
        self.writer = csv.writer(self.stream, **self._kwargs)
        self.columns = list(self.fields_to_export or COLUMNS)

    def start_exporting(self) -> None:
        if self.is_new:
            self.stream.write("\ufeff")  # Without it, Excel takes the file for another encoding.
            self.writer.writerow(self.columns)

    def export_item(self, item: Any) -> None:
        places = [COLUMNS.index(column) for column in self.columns]
        self.writer.writerows([row[place] for place in places] for row in flat_rows(item))

    def finish_exporting(self) -> None:
        self.stream.detach()


class XmlExporter(XmlItemExporter):
    """Writes a key that may be no XML name as `<value name="key">`, and None as an empty element."""

    def _export_xml_field(self, name: str, serialized_value: Any, depth: int) -> None:
        self.write(name, serialized_value, labelled=False)

    def write(self, name: str | None, value: Any, *, labelled: bool) -> None:
        tag = name if name and not labelled and XML_NAME.fullmatch(name) else "value"
        self.xg.startElement(
            tag, AttributesImpl({"name": name} if name and (labelled or name != tag) else {})
        )
        if isinstance(value, Mapping):
            for key, member in value.items():
                self.write(key, member, labelled=labelled or name in LABELLED_FIELDS)
        elif isinstance(value, list):
            for member in value:
                self.write(None, member, labelled=labelled)
        elif value is not None:
            self.xg.characters(str(value))
        self.xg.endElement(tag)
