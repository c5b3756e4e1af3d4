"""A watch's crawls. Each is `caes crawl` in a process of its own, so that any of its options works."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from caes_spiders.crawling.downloads.logins import Logins, logins_in, with_login
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.folders import data_folder
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.schema.stored import from_stored
from caes_spiders.schema.watch import CrawlOptions
from caes_spiders.spiders.arguments import as_text
from caes_spiders.spiders.url_lists import read_urls
from caes_spiders.store.database import Database
from caes_spiders.store.watches import Definition, update_watch

# Seconds: between looks at the crawler, between signs of life, and for a crawler to stop.
POLL_INTERVAL, HEARTBEAT, STOP_TIMEOUT = 0.2, 5, 8
# The options that choose pages or name a feed. The others say how a page is fetched and read.
CHOOSING = (
    "query", "engine", "urls", "site", "max_results", "follow", "max_pages", "include", "exclude",
    "only", "output", "rows", "jobs",
)  # fmt: skip


class StoppedError(Exception):
    """The server is closing, or the watch was removed."""


@dataclass(frozen=True)
class WatchCrawler:
    database: Database
    watch: Definition
    stopping: threading.Event
    variables: Mapping[str, str]

    def crawl(self) -> str | None:
        """Run the watch's crawl. Return why it failed, if it did."""
        return self.run(self.watch.crawl, f"CAES_WATCH={self.watch.name}", "CAES_RECORD=1")[1]

    def fetch_again(self, urls: Iterable[str]) -> list[CrawledPage]:
        """Return those of the pages that load. They are not stored."""
        options = {name: value for name, value in self.watch.crawl.items() if name not in CHOOSING}
        # What a search returned is no more trusted the second time.
        was_given = "urls" in self.watch.crawl or "site" in self.watch.crawl
        settings = ["CAES_RECORD=0", *([] if was_given else ["CAES_TRUST_ARGUMENTS=0"])]
        output, failure = self.run(options | {"urls": self.with_logins(urls), "json": True}, *settings)
        return [] if failure else [from_stored(CrawledPage, page) for page in json.loads(output)]

    def with_logins(self, urls: Iterable[str]) -> list[str]:
        given = as_text(self.watch.crawl.get("urls") or self.watch.crawl.get("site"))
        if self.watch.folder and "://" not in given:
            given = str(Path(self.watch.folder, given))
        logins: Logins = {}
        with suppress(CaesError):
            logins = logins_in(read_urls(given, allow_files=bool(self.watch.folder)))
        return [with_login(url, logins) for url in sorted(urls)]

    def run(self, options: CrawlOptions, *settings: str) -> tuple[bytes, str | None]:
        """Return a crawl's output, and why it failed."""
        own = options.get("set")
        options = options | {"set": [*(own if isinstance(own, list) else ()), *settings]}
        folder = self.watch.folder if self.watch.folder and Path(self.watch.folder).is_dir() else None
        command = [sys.executable, "-P", "-m", "caes_spiders", "watch", "crawl"]
        with (
            tempfile.TemporaryFile() as given,
            tempfile.TemporaryFile() as output,
            tempfile.TemporaryFile() as log,
        ):
            given.write(json.dumps(options).encode())
            given.seek(0)
            with subprocess.Popen(
                command, stdin=given, stdout=output, stderr=log, cwd=folder, env=self.environment()
            ) as process:
                self.wait_for(process)
            output.seek(0)
            log.seek(0)
            return output.read(), cause_in(log.read()) if process.returncode else None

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
        return {**os.environ, **self.variables, **places, **trust}

    def wait_for(self, process: subprocess.Popen[bytes]) -> None:
        try:
            while not self.has_ended(process):
                with self.database.write() as connection:
                    if self.stopping.is_set() or not update_watch(connection, self.watch.name):
                        raise StoppedError
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(STOP_TIMEOUT)
            process.kill()

    def has_ended(self, process: subprocess.Popen[bytes]) -> bool:
        """Wait until the process ends, the next sign of life is due, or the server closes."""
        for _ in range(int(HEARTBEAT / POLL_INTERVAL)):
            if process.poll() is not None or self.stopping.wait(POLL_INTERVAL):
                break
        return process.poll() is not None and not self.stopping.is_set()


def cause_in(log: bytes) -> str:
    said = [
        line for line in log.decode(errors="replace").splitlines() if line.startswith(("caes: ", "Error: "))
    ]
    return said[-1].partition(": ")[2] if said else "The crawler stopped before its end."
