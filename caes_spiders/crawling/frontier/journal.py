"""Each page's outcome, once and in order. A run that can be resumed writes its feeds from here."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import zstandard

from caes_spiders.crawling.frontier.sqlite_file import SqliteFile
from caes_spiders.schema.pages import CrawledPage, values_of
from caes_spiders.schema.run import DroppedPage
from caes_spiders.schema.stored import from_stored, to_stored

SCHEMA = """
    CREATE TABLE IF NOT EXISTS outcomes (
        position INTEGER PRIMARY KEY, key TEXT UNIQUE, page BLOB, dropped TEXT
    );
    CREATE TABLE IF NOT EXISTS feeds (path TEXT PRIMARY KEY, position INTEGER NOT NULL, size INTEGER)
"""
READ_AT_ONCE = 100


class Outcome(NamedTuple):
    """How a page ended: with a result, or as a drop."""

    key: str
    result: CrawledPage | DroppedPage
    position: int = 0
    """Its place in the journal, from 1."""


class Checkpoint(NamedTuple):
    """How far a feed that is added to has been written."""

    position: int
    size: int | None
    """Its bytes up to that position, or None once it has been closed in good order."""


class Journal:
    def __init__(self, path: Path | None) -> None:
        self.file, self.read_up_to = SqliteFile(path, SCHEMA), 0

    def add(self, outcomes: Sequence[Outcome]) -> None:
        """Append the outcomes of pages that have none yet."""
        rows = [
            (key, packed(result), None)
            if isinstance(result, CrawledPage)
            else (key, None, json.dumps(result))
            for key, result, _ in outcomes
        ]
        with self.file.transaction() as db:
            db.executemany("INSERT OR IGNORE INTO outcomes VALUES (NULL, ?, ?, ?)", rows)

    def unread(self) -> Iterator[Outcome]:
        """Yield the outcomes, of any worker, that this process has not been given yet."""
        while rows := self.next_rows():
            for self.read_up_to, key, page, dropped in rows:
                yield Outcome(key, unpacked(page) if page else json.loads(dropped), self.read_up_to)

    def next_rows(self) -> list[tuple[int, str, bytes, str]]:
        with self.file.transaction() as db:
            following = "SELECT * FROM outcomes WHERE position > ? ORDER BY position LIMIT ?"
            return db.execute(following, (self.read_up_to, READ_AT_ONCE)).fetchall()

    def checkpoint(self, feed: Path) -> Checkpoint | None:
        with self.file.transaction() as db:
            row = db.execute(
                "SELECT position, size FROM feeds WHERE path = ?", (ascii(str(feed)),)
            ).fetchone()
        return Checkpoint(*row) if row else None

    def set_checkpoint(self, feed: Path, checkpoint: Checkpoint) -> None:
        with self.file.transaction() as db:
            db.execute("INSERT OR REPLACE INTO feeds VALUES (?, ?, ?)", (ascii(str(feed)), *checkpoint))


def packed(page: CrawledPage) -> bytes:
    return zstandard.compress(json.dumps(to_stored(values_of(page, CrawledPage))).encode(), 1)


def unpacked(content: bytes) -> CrawledPage:
    return from_stored(CrawledPage, json.loads(zstandard.decompress(content)))
