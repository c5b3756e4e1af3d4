"""A crawl's own SQLite files, which the workers of one machine share."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from caes_spiders.crawling.frontier import FrontierError

# Seconds to wait for another worker's transaction.
LOCK_TIMEOUT = 60


class SqliteFile:
    """Used on the event loop, like Scrapy's disk queues: a transaction takes less than a hop to a thread."""

    def __init__(self, path: Path | None, schema: str) -> None:
        """With no path, the file is a temporary one that the system deletes however the process ends."""
        self.path = path
        with self.plain_errors():
            self.connection = sqlite3.connect(path or "", LOCK_TIMEOUT, isolation_level=None)
            if path:
                self.connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            self.connection.executescript(f"BEGIN IMMEDIATE; {schema}; COMMIT")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self.plain_errors(), self.connection:
            self.connection.execute("BEGIN IMMEDIATE")
            yield self.connection

    @contextmanager
    def plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            place = self.path.parent if self.path else "the folder for temporary files"
            raise FrontierError(f"The crawl cannot keep its state in {place}: {error}.") from error

    def close(self) -> None:
        self.connection.close()
