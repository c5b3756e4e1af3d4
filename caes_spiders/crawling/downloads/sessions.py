"""What `actions` have left for each site: cookies and local storage. They are kept in memory only."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from scrapy.http.cookies import CookieJar

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.downloads.cookies import Cookie


@dataclass
class Session:
    cookies: list[Cookie] = field(default_factory=list, repr=False)
    storage: list[Any] = field(default_factory=list, repr=False)
    """Local storage by origin, in Playwright's form."""
    jar: CookieJar = field(default_factory=CookieJar, repr=False)
    """The cookies that the site has set since. A new session has none of the last one's."""

    @classmethod
    def of(cls, state: Mapping[str, Any]) -> "Session":
        """Return the session in a browser context's storage state."""
        cookies = [
            Cookie(
                domain=one["domain"].strip(".[]"),
                for_subdomains=one["domain"].startswith("."),
                path=one["path"],
                is_secure=one["secure"],
                is_http_only=one["httpOnly"],
                expires=one["expires"] if one["expires"] > 0 else None,
                name=one["name"],
                value=one["value"],
            )
            for one in state["cookies"]
        ]
        return cls(sorted(cookies, key=lambda cookie: -len(cookie.path)), state["origins"])

    @property
    def has_run_out(self) -> bool:
        """Whether a cookie of the server's own has expired, and the site has not set it again."""
        renewed = {cookie.name for cookie in self.jar}
        return any(one.is_http_only and one.is_expired and one.name not in renewed for one in self.cookies)


def sessions_of(crawl: Crawl) -> dict[str | None, Session]:
    """Return the crawl's sessions by site, as one of its parts."""
    return {}
