"""The engines' way to the network: the crawl's own downloader."""

from typing import Any

from scrapy import Request
from scrapy.http import Response
from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import NO_ANSWER, drop_for, drop_for_status
from caes_spiders.crawling.engines.asking import Call, Fetched, Reply, SearchError, UnreachableError
from caes_spiders.crawling.requests import RequestInfo, fetch
from caes_spiders.middlewares.page_filter import PageResponse

# A key must not follow a redirect, and a search API is not what robots.txt is about.
SERVICE = RequestInfo("service").meta(dont_redirect=True, dont_obey_robotstxt=True, dont_retry=True)


class EngineWeb:
    def __init__(self, crawl: Crawl, trusted: str | None) -> None:
        self.crawl, self.trusted = crawl, trusted

    async def call(self, call: Call) -> Reply:
        response = await self.download(call, SERVICE | {"download_slot": "search service"})
        headers = {str(name).lower(): value for name, value in response.headers.to_unicode_dict().items()}
        return Reply(response.status, headers, response.body)

    async def file(self, url: str) -> bytes:
        response = await self.download(Call(url), RequestInfo("file", self.trusted).meta())
        if response.status != 200:
            raise SearchError(f"{url} did not load: {drop_for_status(response.status)}.")
        return response.body

    async def page(self, call: Call) -> Fetched:
        response = await self.download(call, RequestInfo("page", self.trusted).meta())
        assert isinstance(response, PageResponse)
        in_header = http_content_type_encoding(
            (response.headers.get("Content-Type") or b"").decode("latin-1")
        )
        return Fetched(response.page, in_header or html_body_declared_encoding(response.page.html) or "")

    async def download(self, call: Call, meta: dict[str, Any]) -> Response:
        try:
            request = Request(
                call.url,
                method="POST" if call.body else "GET",
                headers=call.headers,
                body=call.body,
                meta=meta,
            )
            return await fetch(self.crawl, request)
        except Exception as error:
            drop, place = drop_for(error), call.url.partition("?")[0]
            if drop.reason in NO_ANSWER:
                problem = f"{place} cannot be reached ({drop.reason}). Check the URL and the network."
                raise UnreachableError(problem) from error
            raise SearchError(f"{place} cannot be searched: {drop}.") from error
