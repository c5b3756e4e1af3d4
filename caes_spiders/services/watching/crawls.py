"""A watch's crawls. Each is a job, with the options of `caes crawl`."""

import os
import threading
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from subprocess import DEVNULL
from time import monotonic
from typing import Any, TypeVar

from caes_spiders.crawling.downloads.logins import logins_in, origin_of, with_login
from caes_spiders.crawling.jobs import Job
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.folders import data_folder
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.schema.run import DroppedPage
from caes_spiders.services import crawler
from caes_spiders.spiders.url_lists import read_urls
from caes_spiders.store.database import Database, DatabaseError
from caes_spiders.store.watches import Definition, update_watch
from caes_spiders.text.user_files import read_text

Value = TypeVar("Value")

# Seconds: between looks at the crawler, and between signs of life.
POLL_INTERVAL, HEARTBEAT = 0.2, 5
# The options that choose pages or name a feed. The others say how a page is fetched and read.
CHOOSING = (
    "query", "engine", "urls", "site", "max_results", "follow", "max_pages", "include", "exclude",
    "only", "output", "rows", "jobs",
)  # fmt: skip
FILES = ("cookies", "actions", "schema")


class StoppedError(Exception):
    """The server is closing, or the watch was removed."""


def watched_crawl(options: Mapping[str, Any], name: str) -> None:
    crawler.crawl(options, {"CAES_WATCH": name, "CAES_RECORD": True})


def is_file(option: object) -> bool:
    """Tell a file's name from an option's text, which may be too long for a name."""
    return isinstance(option, str) and os.path.isfile(option)  # noqa: PTH113


def fetched(options: dict[str, Any], *, is_trusted: bool, may_read: bool) -> list[CrawledPage | DroppedPage]:
    """Return how each URL ended. A crawl that is not trusted takes a file's text, and not its name."""
    if may_read and not is_trusted:
        options |= {name: read_text(Path(options[name])) for name in FILES if is_file(options.get(name))}
    ended: list[CrawledPage | DroppedPage] = []
    settings = crawler.NOT_STORED | ({} if is_trusted else {"CAES_TRUST_ARGUMENTS": False})
    with suppress(CaesError):
        crawler.crawl(options, settings, lambda result, _: ended.append(result))
    return ended


@dataclass(frozen=True)
class WatchCrawler:
    database: Database
    watch: Definition
    stopping: threading.Event
    variables: Mapping[str, str]

    def crawl(self) -> str | None:
        """Run the watch's crawl. Return why it failed, if it did."""
        try:
            self.run(partial(watched_crawl, self.watch.crawl, self.watch.name))
        except CaesError as error:
            return str(error)
        return None

    def fetch(self, urls: Collection[str]) -> list[CrawledPage | DroppedPage]:
        """Return what these URLs give, and store nothing. Only origins that the user named are trusted."""
        options = {name: value for name, value in self.watch.crawl.items() if name not in CHOOSING}
        given = self.given_urls()
        origins, logins = set(map(origin_of, given)), logins_in(given)
        ended: list[CrawledPage | DroppedPage] = []
        for is_given in (True, False):
            if some := [with_login(url, logins) for url in urls if (origin_of(url) in origins) == is_given]:
                with suppress(CaesError, OSError):
                    ended += self.run(
                        partial(
                            fetched,
                            options | {"urls": some},
                            is_trusted=is_given and bool(self.watch.folder),
                            may_read=bool(self.watch.folder),
                        )
                    )
        return ended

    def given_urls(self) -> list[str]:
        given, folder = self.watch.crawl.get("urls") or self.watch.crawl.get("site", ""), self.watch.folder
        if folder and isinstance(given, str) and "://" not in given:
            given = str(Path(folder, given))
        with suppress(CaesError):
            return read_urls(given if isinstance(given, list) else str(given), allow_files=bool(folder))
        return []

    def run(self, call: Callable[[], Value]) -> Value:
        """Return what a job gives, with signs of life meanwhile."""
        folder = self.watch.folder if self.watch.folder and Path(self.watch.folder).is_dir() else None
        job, seen = Job(call, environment=self.environment(), folder=folder, log=DEVNULL), monotonic()
        try:
            while not wait([job.answer], POLL_INTERVAL).done and not self.stopping.is_set():
                if monotonic() - seen > HEARTBEAT:
                    seen = monotonic()
                    # The crawl itself waits for a database that has gone away.
                    with suppress(DatabaseError), self.database.write() as connection:
                        if not update_watch(connection, self.watch.name):
                            raise StoppedError
            if self.stopping.is_set():
                raise StoppedError
        finally:
            job.stop()
            wait([job.answer])
        return job.answer.result()

    def environment(self) -> dict[str, str]:
        """Return the variables that lead a crawl in another folder to this knowledge base."""
        url = self.database.url
        if url.drivername == "sqlite":
            url = url.set(database=str(Path(url.database or "").absolute()))
        places = {
            "CAES_DATABASE_URL": url.render_as_string(False),
            "CAES_DATA_DIR": str(data_folder().absolute()),
        }
        trust = {} if self.watch.folder else {"CAES_TRUST_ARGUMENTS": "0"}
        return {**self.variables, **places, **trust}
