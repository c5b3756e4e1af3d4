"""Asks for a stored page only if it has changed. If it has not, the stored HTML stands in for the answer."""

from contextlib import suppress
from functools import partial

from scrapy import Request
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response

from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.context import Crawl, Plan
from caes_spiders.crawling.requests import target_of
from caes_spiders.crawling.stored_run import despite_outage
from caes_spiders.crawling.stored_sites import stored_sites
from caes_spiders.knowledge.database import DatabaseError
from caes_spiders.knowledge.pages import StoredCopy, read_copy

COPY_KEY = "caes_stored_copy"


def is_conditional(plan: Plan) -> bool:
    """A page that scripts draw, or that cookies choose, can change while its validators do not."""
    return plan.render != "always" and not (plan.cookies or plan.uploaded_cookies)


class ConditionalMiddleware(FrontierComponent):
    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        if not (crawl.database and is_conditional(crawl.plan)):
            raise NotConfigured
        self.database, self.stored_sites = crawl.database, crawl.part(stored_sites)

    async def process_request(self, request: Request) -> None:
        target = target_of(request)
        if not target or target.site not in self.stored_sites or self.crawl.failure:
            return
        # A database that stays away is for the recorder to report. The page is then fetched whole.
        with suppress(DatabaseError):
            if copy := await despite_outage(self.crawl, self.database, partial(read_copy, url=request.url)):
                request.meta[COPY_KEY] = copy
                request.headers.update(headers_of(copy, "If-None-Match", "If-Modified-Since"))

    def process_response(self, request: Request, response: Response) -> Response:
        copy: StoredCopy | None = request.meta.pop(COPY_KEY, None)
        if response.status != 304 or not copy:
            return response
        self.crawler.stats.inc_value("caes/unchanged")
        headers = headers_of(copy, "ETag", "Last-Modified") | {"Content-Type": "text/html; charset=utf-8"}
        return HtmlResponse(response.url, headers=headers, body=copy.html, encoding="utf-8", request=request)


def headers_of(copy: StoredCopy, *names: str) -> dict[str, bytes]:
    return {
        name: value.encode("latin-1") for name, value in zip(names, copy.validators, strict=True) if value
    }
