"""What CaES knows of a request, and how to make one outside the frontier."""

import asyncio
from dataclasses import dataclass
from typing import Any, Literal

from scrapy import Request
from scrapy.http import Response

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import Postponed
from caes_spiders.crawling.frontier.target import Target

META_KEY = "caes"
MAX_POSTPONEMENTS = 4


@dataclass(frozen=True)
class RequestInfo:
    kind: Literal["page", "file", "render", "service"] = "file"
    """A page is parsed and filtered, and a file is not. The rules for sites spare a search service."""
    trusted: str | None = None
    """The origin that the operator named, and that may so be private."""
    target: Target | None = None
    """The frontier's page, where it is one."""

    def meta(self, **scrapy_keys: Any) -> dict[str, Any]:
        return {META_KEY: self, **scrapy_keys}


def info_of(request: Request) -> RequestInfo:
    info: RequestInfo = request.meta.get(META_KEY) or RequestInfo()
    return info


def target_of(request: Request | None) -> Target | None:
    return info_of(request).target if request else None


async def fetch(crawl: Crawl, request: Request) -> Response:
    """Download outside the frontier, by all the crawl's rules. A site is waited for with no slot held."""
    for _ in range(MAX_POSTPONEMENTS):
        try:
            return await crawl.crawler.engine.download_async(request.copy())
        except Postponed as postponed:
            await asyncio.sleep(postponed.seconds)
    return await crawl.crawler.engine.download_async(request)
