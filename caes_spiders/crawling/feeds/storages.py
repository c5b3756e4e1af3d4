"""Feed storages, for `FEED_STORAGES`. None lets a broken, empty or unfinished feed replace an earlier one."""

import os
import shutil
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import IO, Any
from urllib.parse import urlsplit

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedStorageProtocol
from scrapy.utils.misc import build_from_crawler, load_object
from w3lib.url import file_uri_to_path

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.feeds.exporters import KINDS, layout_for
from caes_spiders.crawling.feeds.feed_state import Delivery
from caes_spiders.crawling.frontier.journal import Checkpoint
from caes_spiders.export.drafts import draft_of
from caes_spiders.export.formats import FOLDER, check_format
from caes_spiders.schema.errors import CaesError


class GuardedStorage:
    """Chooses a feed's storage: CaES's own for a local file, and otherwise Scrapy's behind a guard."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, *, feed_options: dict[str, Any]) -> object:
        delivery, scheme = Crawl.of(crawler).part(Delivery), urlsplit(uri).scheme
        check_format(feed_options["format"])
        layout = layout_for(
            delivery.crawl, feed_options["fields"], feed_options["item_export_kwargs"].get("rows")
        )
        is_local = len(scheme) < 2 or scheme == "file"  # One letter is a drive.
        path = Path(file_uri_to_path(uri) if scheme == "file" else uri)
        if is_local and not (uri.startswith("/dev/std") or path.is_char_device() or path.is_fifo()):
            return local_storage(delivery, path.resolve(), feed_options, layout.rows)
        if feed_options["format"] == FOLDER:
            raise CaesError("A folder of Markdown must be on this machine's disk.")
        usual = load_object(crawler.settings["FEED_STORAGES_BASE"]["file" if is_local else scheme])
        storage = build_from_crawler(usual, crawler, uri, feed_options=feed_options)
        return storage if is_local else Upload(delivery, storage, f"{scheme}://{urlsplit(uri).hostname}")


class Upload:
    """A feed on another machine. What is there cannot be seen, so only a whole feed with pages is sent."""

    def __init__(self, delivery: Delivery, storage: FeedStorageProtocol, server: str) -> None:
        self.delivery, self.storage, self.server = delivery, storage, server

    def open(self, spider: Spider) -> IO[bytes]:
        return self.storage.open(spider)

    def store(self, file: IO[bytes]) -> object:
        if self.delivery.content == "whole":
            return self.storage.store(file)
        file.close()
        if self.delivery.content == "empty":
            self.delivery.withheld.append(self.server)
        else:
            self.delivery.crawl.notes.add(f"The unfinished feed was not sent to {self.server}.")
        return None


class Folder:
    """A folder for an exporter that writes many files, and replaces each only by a whole one."""

    def __init__(self, delivery: Delivery, path: Path) -> None:
        self.delivery, self.path = delivery, path

    def open(self, spider: Spider) -> Path:
        return self.path

    def store(self, folder: Path) -> None:
        if self.delivery.content == "empty" and any(folder.iterdir()):
            self.delivery.withheld.append(str(folder))


class LocalFile:
    """Written as a draft, which takes the path's place once it is whole."""

    file: IO[bytes]

    def __init__(self, delivery: Delivery, path: Path, *, appends: bool) -> None:
        self.delivery, self.path, self.appends = delivery, path, appends
        self.journal, self.position = delivery.crawl.journal, 0

    def open(self, spider: Spider) -> IO[bytes]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.file = self.begin()
        self.delivery.open_files.append(self)
        return self.file

    def store(self, file: IO[bytes]) -> None:
        try:
            self.finish()
            self.delivery.open_files.remove(self)
        except OSError as error:
            self.delivery.fail(error)

    def begin(self) -> IO[bytes]:
        if self.appends:
            shutil.copyfile(self.path, draft_of(self.path))
        return draft_of(self.path).open("ab" if self.appends else "wb")

    def end_page(self, position: int) -> None:
        self.position = position

    def note(self, size: int | None) -> None:
        if self.journal:
            self.journal.set_checkpoint(self.path, Checkpoint(self.position, size))

    def finish(self) -> None:
        self.file.close()
        path, draft, content = self.path, draft_of(self.path), self.delivery.content
        if content == "whole" or self.appends or not holds_earlier_feed(self.delivery.crawl, path):
            draft.replace(path)
            self.note(None)
        elif content == "empty":
            draft.unlink()
            self.delivery.withheld.append(str(path))
        else:
            beside = draft.replace(path.with_name(f"{path.stem}.partial{path.suffix}"))
            self.delivery.crawl.notes.add(f"{path} is left as it was. The unfinished feed is {beside.name}.")

    def abandon(self) -> None:
        with suppress(OSError):
            self.file.close()
        draft_of(self.path).unlink(missing_ok=True)


class GrowingFile(LocalFile):
    """Added to, a page at a time. The journal notes how far, so that a resumed crawl writes none twice."""

    def begin(self) -> IO[bytes]:
        earlier = self.journal.checkpoint(self.path) if self.journal and self.path.exists() else None
        self.position, self.size = earlier.position if earlier else 0, size_of(self.path)
        if earlier and earlier.size is not None and earlier.size < self.size:
            os.truncate(self.path, earlier.size)  # A kill came between a write and its checkpoint.
            self.size = earlier.size
        self.note(self.size)
        self.target = self.path.open("ab")
        self.pending = Pending(self.size)
        return self.pending

    def end_page(self, position: int) -> None:
        lines = self.pending.take()
        if not position or position > self.position:
            self.append(lines)
            self.position = position
            self.note(self.size)

    def append(self, lines: bytes) -> None:
        self.target.write(lines)
        self.target.flush()
        self.size += len(lines)

    def finish(self) -> None:
        self.append(self.pending.take())
        self.target.close()
        self.note(None)

    def abandon(self) -> None:
        with suppress(OSError):
            self.target.close()
        os.truncate(self.path, self.size)


class Pending(BytesIO):
    """What an exporter has written of one page. `tell` counts the file too, so that CSV repeats no header."""

    def __init__(self, before: int) -> None:
        super().__init__()
        self.before = before

    def tell(self) -> int:
        return self.before + super().tell()

    def take(self) -> bytes:
        lines = self.getvalue()
        self.truncate(self.seek(0))
        return lines


def local_storage(delivery: Delivery, path: Path, options: dict[str, Any], rows: str) -> Folder | LocalFile:
    """Return a file that grows in place where that puts no earlier feed at risk, and otherwise a draft."""
    crawl, name = delivery.crawl, options["format"]
    check_writable(path, is_folder=name == FOLDER)
    if name == FOLDER:
        return Folder(delivery, path)
    # A table of offers is written only at the end, when its columns are known.
    has_lines = (KINDS[name].grows if name in KINDS else name in ("marshal", "pickle")) and (name, rows) != (
        "csv",
        "offers",
    )
    has_earlier = holds_earlier_feed(crawl, path)
    appends = has_earlier and not options.get("overwrite")
    # Other feeds get all their pages again when a job resumes, or get them only at the end.
    can_grow = crawl.frontier and not (crawl.plan.is_shared or options.get("postprocessing"))
    if has_lines and can_grow and (appends or not has_earlier):
        return GrowingFile(delivery, path, appends=True)
    if appends and not (has_lines and not crawl.journal):
        raise CaesError(f"Adding to {path} would break it. Replace it with -O, or add to a .jsonl feed.")
    return LocalFile(delivery, path, appends=appends)


def holds_earlier_feed(crawl: Crawl, path: Path) -> bool:
    """Tell whether a file has content, and this job has not written to it."""
    return size_of(path) > 0 and not (crawl.journal and crawl.journal.checkpoint(path))


def size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def check_writable(path: Path, *, is_folder: bool) -> None:
    existing = next(place for place in (path, *path.parents) if place.exists())
    must_be_folder = is_folder or existing != path
    if existing.is_dir() != must_be_folder or not os.access(existing, os.W_OK):
        raise CaesError(f"Cannot write the feed to {path}. Name a file in a folder of yours.")
