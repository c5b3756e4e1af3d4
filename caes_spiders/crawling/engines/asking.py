"""What every engine is given, and how it asks its service."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeAlias

from caes_spiders.crawling.engines.locales import Locale, read_locale
from caes_spiders.crawling.retry_after import retry_after
from caes_spiders.page import Page
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.profile import Profile

ATTEMPTS, MAX_WAIT = 4, 60
TRY_LATER = (429, 500, 502, 503, 504)


class SearchError(CaesError):
    """The search failed, which is not the same as finding nothing."""


class UnreachableError(SearchError):
    """No answer came."""


@dataclass(frozen=True)
class Search:
    query: str
    max_results: int = 20
    site: str | None = None
    lang: str | None = None
    country: str | None = None
    settings: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The services' URLs and keys."""
    profile: Profile = field(default_factory=Profile)
    notes: set[str] = field(default_factory=set)
    """Where the engine says what it could not honour, for the crawl's summary."""

    @property
    def locale(self) -> Locale:
        return read_locale(self.lang, self.country)

    def cannot_honour(self, engine: str, argument: str, value: str | None, instead: str) -> None:
        self.notes.add(f"{engine} cannot search with `{argument}` {value}, so it searched {instead}.")

    @property
    def keywords(self) -> str:
        """The query, narrowed to the site."""
        site = self.site and self.site.rpartition("//")[2].rstrip("/")
        return f"{self.query} site:{site}" if site else self.query


class Call(NamedTuple):
    url: str
    headers: Mapping[str, str] = {}
    body: bytes | None = None
    """Sent by POST."""


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    """With names in lower case."""
    body: bytes

    def json(self) -> dict[str, Any]:
        """Return the body's JSON object, which is empty where it is none."""
        with suppress(ValueError, RecursionError):
            if isinstance(value := json.loads(self.body), dict):
                return value
        return {}


class Fetched(NamedTuple):
    page: Page
    encoding: str
    """The one that its server or its markup declared, in which its forms are sent. May be empty."""


class Web(Protocol):
    """How an engine reaches the network. Each method raises `SearchError` where it gets nothing."""

    async def call(self, call: Call) -> Reply:
        """Ask a service once, following no redirect."""

    async def file(self, url: str) -> bytes:
        """Fetch a site's file, by the rules for pages."""

    async def page(self, call: Call) -> Fetched:
        """Fetch a site's page, rendered if it needs that."""


Engine: TypeAlias = Callable[[Search, Web], AsyncIterator[list[str]]]


def asked_wait(reply: Reply) -> float | None:
    return retry_after(reply.headers.get("retry-after"))


async def ask(
    name: str, web: Web, call: Call, wait_for: Callable[[Reply], float | None] = asked_wait, advice: str = ""
) -> Reply:
    """Return a service's reply, after waiting out a fault or a rate limit. `advice` is on the latter."""
    attempt = 1
    while (reply := await web.call(call)).status in TRY_LATER:
        asked = wait_for(reply)
        wait = 2 ** (attempt - 2) if asked is None else asked
        if wait > MAX_WAIT:
            remedy = advice or "Use another engine."
            raise SearchError(f"{name}'s quota is used up for {wait / 60:,.0f} minutes. {remedy}")
        if attempt == ATTEMPTS:
            fault = "limits your rate" if reply.status == 429 else "is failing"
            remedy = advice if advice and reply.status == 429 else "Try later, or use another engine."
            raise SearchError(f"{name} {fault} (status {reply.status}). {remedy}")
        await asyncio.sleep(wait)
        attempt += 1
    return reply


def urls_in(results: object, name: str) -> list[str]:
    """Return one field of each result, skipping those that lack it."""
    listed = results if isinstance(results, list) else []
    return [one[name] for one in listed if isinstance(one, dict) and isinstance(one.get(name), str)]


def unexpected(name: str, reply: Reply, message: object = None) -> SearchError:
    said = f": {str(message)[:200]}" if message else ""
    return SearchError(f"{name} gave no list of results (status {reply.status}{said}). Check its settings.")
