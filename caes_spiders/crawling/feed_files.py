"""A feed on this machine's disk. Whenever a crawl is killed, what is at its path is whole."""

import os
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from scrapy.utils.misc import build_from_crawler

from caes_spiders.crawling.context import Crawl
from caes_spiders.errors import CaesError
from caes_spiders.feeds.drafts import draft_of
from caes_spiders.feeds.exporters import FeedExporter
from caes_spiders.feeds.markdown_folder import write_page
from caes_spiders.frontier.journal import Checkpoint
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.schema.run import DroppedPage

# A file in one of these is whole after every item, so that more can be added to it.
LINE_FORMATS = ("jsonl", "jsonlines", "jl", "csv", "marshal", "pickle")


class FeedFile:
    """Written as a draft, which takes the path's place once it is whole."""

    def __init__(self, crawl: Crawl, path: Path, exporter: type, options: dict[str, Any]) -> None:
        self.crawl, self.path, self.exporter_class, self.options = crawl, path, exporter, options
        self.file: IO[bytes] | None = None

    def open_file(self) -> IO[bytes]:
        return draft_of(self.path).open("wb")

    def begin(self) -> None:
        if self.file:
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.file, options = self.open_file(), self.options
        chosen = {"fields_to_export": options["fields"], **options["item_export_kwargs"]}
        chosen |= {"encoding": options["encoding"], "indent": options["indent"]}
        self.exporter = build_from_crawler(self.exporter_class, self.crawl.crawler, self.file, **chosen)
        self.exporter.start_exporting()

    def add(self, page: CrawledPage, position: int) -> None:
        self.begin()
        self.exporter.export_item(page)

    def add_drop(self, drop: DroppedPage) -> None:
        if self.options["format"] == "xlsx" and issubclass(self.exporter_class, FeedExporter):
            self.begin()
            self.exporter.feed.add_drop(drop["url"], drop["reason"], drop["detail"])

    def finish(self) -> None:
        self.begin()
        self.exporter.finish_exporting()
        assert self.file
        self.file.close()

    def close(self) -> None:
        self.finish()
        draft_of(self.path).replace(self.path)

    def abandon(self) -> None:
        """Leave the path as it was at the last whole item."""
        with suppress(OSError):
            if self.file:
                self.file.close()
        draft_of(self.path).unlink(missing_ok=True)


class GrowingFeedFile(FeedFile):
    """Added to, an item at a time. The journal notes how far, so that a resumed crawl writes none twice."""

    def __init__(self, crawl: Crawl, path: Path, exporter: type, options: dict[str, Any]) -> None:
        super().__init__(crawl, path, exporter, options)
        self.journal = crawl.journal
        earlier = self.journal.checkpoint(path) if self.journal and path.exists() else None
        self.position, self.size = earlier.position if earlier else 0, size_of(path)
        if earlier and earlier.size is not None and earlier.size < self.size:
            os.truncate(path, earlier.size)  # Written after the checkpoint, by a crawl that was then killed.
            self.size = earlier.size

    def open_file(self) -> IO[bytes]:
        self.note(self.size)
        return self.path.open("ab")

    def add(self, page: CrawledPage, position: int) -> None:
        if self.journal and position <= self.position:
            return
        super().add(page, position)
        assert self.file
        self.file.flush()
        size = self.file.tell()
        if self.journal:
            self.journal.set_checkpoint(self.path, Checkpoint(position, size))
        self.position, self.size = position, size

    def note(self, size: int | None) -> None:
        if self.journal:
            self.journal.set_checkpoint(self.path, Checkpoint(self.position, size))

    def close(self) -> None:
        self.finish()
        self.note(None)

    def abandon(self) -> None:
        super().abandon()
        if self.file and self.path.exists():
            os.truncate(self.path, self.size)


class FeedFolder:
    """A Markdown file for each page, which is each replaced only by a whole one."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def add(self, page: CrawledPage, position: int) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        write_page(page, self.path)

    def add_drop(self, drop: DroppedPage) -> None:
        """A page that gave no result gets no file."""

    def close(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)

    def abandon(self) -> None:
        """The files that are there are whole."""


def feed_file(crawl: Crawl, path: Path, exporter: type, options: dict[str, Any]) -> FeedFile:
    """Return a feed that grows in place where that puts no earlier one at risk, and otherwise a draft."""
    has_lines = options["format"] in LINE_FORMATS and not (
        options["format"] == "csv" and options["item_export_kwargs"].get("rows") == "offers"
    )
    is_own = crawl.journal and crawl.journal.checkpoint(path)
    if has_lines and (is_own or not options.get("overwrite") or not size_of(path)):
        return GrowingFeedFile(crawl, path, exporter, options)
    if not options.get("overwrite") and size_of(path) and not crawl.journal:
        raise CaesError(f"Adding to {path} would break it. Replace it with -O, or add to a .jsonl feed.")
    return FeedFile(crawl, path, exporter, options)


def size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
