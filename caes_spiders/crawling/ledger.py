"""What a crawl remembers: whether it has searched, which pages it has taken on, and each site's turns."""

import json
import time
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scrapy import Request, Spider

from caes_spiders.errors import CaesError


class Ledger:
    """One process's memory. It lives in the spider's `state`, which Scrapy keeps in JOBDIR."""

    def __init__(self, spider: Spider) -> None:
        self.spider = spider
        self.free_at: dict[str, float] = {}

    @property
    def state(self) -> dict[str, Any]:
        state: dict[str, Any] = vars(self.spider).setdefault("state", {})
        return state

    def join(self, arguments: Mapping[str, Any]) -> str | None:
        """Return the name of a run that can be taken up again. Refuse one begun with other arguments."""
        if not (folder := self.spider.settings["JOBDIR"]):
            return None
        path = Path(folder) / "run.json"
        try:
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(json.dumps([uuid.uuid4().hex, arguments]), encoding="utf-8")
            name, begun_with = json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            raise CaesError(f"JOBDIR {folder} cannot be used: {error}.") from error
        if begun_with != arguments:
            raise CaesError("This JOBDIR holds a crawl with other arguments. Repeat those, or name another.")
        return str(name)

    async def claim_search(self) -> bool:
        """Tell whether the search is still to be asked, and by this process."""
        return not self.state.get("searched")

    def end_search(self, *, done: bool) -> None:
        self.state["searched"] = done

    def admit(self, request: Request, max_pages: int | None) -> bool | None:
        """Take a page on. Return None if it was taken on before, and False if the crawl is full."""
        tickets: set[str] = self.state.setdefault("tickets", set())
        if request.meta["ticket"] in tickets:
            return None
        if max_pages is not None and len(tickets) >= max_pages:
            return False
        tickets.add(request.meta["ticket"])
        return True

    def is_first(self, mark: str, ticket: str) -> bool:
        """Tell whether no other page has shown this mark, such as a final address or a list of records."""
        return bool(self.state.setdefault("marks", {}).setdefault(mark, ticket) == ticket)

    def take_turn(self, site: str, token: str, delay: float) -> float:
        """Start a download from a site, or return the seconds to wait before asking again."""
        wait = self.free_at.pop(site, 0) - time.monotonic()
        # Scrapy's slots already keep one process to DOWNLOAD_DELAY.
        if wait > 0 or delay:
            self.hold(site, wait if wait > 0 else delay)
        return max(wait, 0)

    def end_turn(self, site: str, token: str) -> None:
        """Note that a download has ended."""

    def hold(self, site: str, seconds: float) -> None:
        """Leave a site alone for a while."""
        self.free_at[site] = max(self.free_at.get(site, 0), time.monotonic() + seconds)
