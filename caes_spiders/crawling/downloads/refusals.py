"""Sites that answer 429, or 503 with Retry-After: each is left alone for as long as it asks."""

import time
from dataclasses import dataclass

from scrapy.http import Response

from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import Drop, Postponed
from caes_spiders.crawling.retry_after import retry_after

# Seconds that a crawl waits for a site in all, with no page in between. Beyond that its pages are dropped.
MAX_WAIT = 120
# Where a site does not say how long, the pause doubles from this with each refusal.
UNSTATED_WAIT = 1


@dataclass
class Pause:
    until: float = 0
    waited: float = 0


class Refusals(FrontierComponent):
    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.pauses: dict[str, Pause] = {}

    def check(self, site: str) -> None:
        """Raise `Postponed` or `Drop` while a site is to be left alone."""
        pause = self.pauses.get(site)
        if not pause or (left := pause.until - time.monotonic()) <= 0:
            return
        if pause.waited > MAX_WAIT:
            raise Drop("rate_limited", f"it asks for a pause of over {MAX_WAIT} seconds", is_site_wide=True)
        raise Postponed(left, "rate_limited", "the site asks for a pause")

    def note(self, site: str, response: Response) -> None:
        now, asked = (
            time.monotonic(),
            retry_after((response.headers.get("Retry-After") or b"").decode("latin-1")),
        )
        if response.status != 429 and (response.status != 503 or asked is None):
            # An answer that was under way already does not end a pause.
            if site in self.pauses and self.pauses[site].until <= now:
                del self.pauses[site]
            return
        pause = self.pauses.setdefault(site, Pause())
        seconds = max(UNSTATED_WAIT, pause.waited) if asked is None else asked
        if asked is None and pause.until > now:
            return
        pause.waited += max(0, now + seconds - max(pause.until, now))
        pause.until = max(pause.until, now + seconds)
        if pause.waited <= MAX_WAIT:
            self.frontier.hold(site, seconds)
