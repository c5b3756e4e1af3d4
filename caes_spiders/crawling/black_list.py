"""The black list during a crawl, which follows the user's changes to it."""

import asyncio
import time
from contextlib import suppress

from caes_spiders.store.database import Database, DatabaseError
from caes_spiders.store.sources import own_entries
from caes_spiders.text.urls import host_and_parents

REFRESH_SECONDS = 1.0


class BlackList:
    def __init__(self, hosts: frozenset[str] = frozenset(), database: Database | None = None) -> None:
        self.database = database
        self.listings: dict[str, str | None] = dict.fromkeys(hosts, "black")
        self.read_at = -REFRESH_SECONDS
        self.reading = asyncio.Lock()

    async def has(self, host: str) -> bool:
        """The nearest entry decides, so a white or neutral host under a black one is fetched."""
        async with self.reading:
            if self.database and time.monotonic() > self.read_at + REFRESH_SECONDS:
                # A database that stays away is for the recorder to report. The list stands as it was.
                with suppress(DatabaseError):
                    self.listings |= await asyncio.to_thread(read_listings, self.database)
                self.read_at = time.monotonic()
        return next(filter(None, map(self.listings.get, host_and_parents(host))), None) == "black"


def read_listings(database: Database) -> dict[str, str | None]:
    with database.read() as connection:
        return {site: entry.list for site, entry in own_entries(connection).items()}
