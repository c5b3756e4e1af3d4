"""Asks for a stored page only if it has changed. If it has not, the stored HTML stands in for the answer."""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from scrapy import Request
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response

from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.context import Crawl, Plan
from caes_spiders.crawling.recording.stored_run import despite_outage
from caes_spiders.crawling.requests import target_of
from caes_spiders.crawling.stored_sites import stored_sites
from caes_spiders.schema.plain import plain_value
from caes_spiders.store.database import DatabaseError
from caes_spiders.store.pages import NO_VALIDATORS, StoredCopy, Validators, read_copy

COPY_KEY, VALIDATORS_KEY = "caes_stored_copy", "caes_validators"
# Sites choose a page by these, and often do not say so in `Vary`.
ALWAYS_VARYING = ("accept-language", "user-agent")


def is_conditional(plan: Plan) -> bool:
    """A page that scripts draw, or that an account chooses, can change while its validators do not."""
    return plan.render != "always" and not (
        plan.options.actions
        or plan.options.proxy
        or plan.options.cookies
        or plan.uploaded_cookies
        or plan.logins
    )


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
            copy = await despite_outage(self.crawl, self.database, partial(read_copy, url=request.url))
            if copy and is_same_variant(copy.validators.variant, request):
                request.meta[COPY_KEY] = copy
                etag, last_modified, _ = copy.validators
                for name, value in (("If-None-Match", etag), ("If-Modified-Since", last_modified)):
                    if value:
                        request.headers[name] = value.encode("latin-1")

    def process_response(self, request: Request, response: Response) -> Response:
        copy: StoredCopy | None = request.meta.pop(COPY_KEY, None)
        if response.status != 304 or not copy:
            request.meta[VALIDATORS_KEY] = new_validators(request, response)
            return response
        self.crawler.stats.inc_value("caes/unchanged")
        request.meta[VALIDATORS_KEY] = copy.validators
        cookies = response.headers.getlist("Set-Cookie")
        headers = {"Content-Type": "text/html; charset=utf-8", "Set-Cookie": cookies}
        return HtmlResponse(response.url, headers=headers, body=copy.html, encoding="utf-8", request=request)


def validators_of(response: Response) -> Validators:
    validators: Validators = response.meta.get(VALIDATORS_KEY, NO_VALIDATORS)
    return validators


def new_validators(request: Request, response: Response) -> Validators:
    varying = re.findall(r"[\w*-]+", b",".join(response.headers.getlist("Vary")).decode("latin-1").lower())
    values = (response.headers.get(name) for name in ("ETag", "Last-Modified"))
    etag, last_modified = (plain_value(value.decode("latin-1")) if value else None for value in values)
    if "*" in varying or not (etag or last_modified):
        return NO_VALIDATORS
    return Validators(etag, last_modified, variant_of(request, {*varying, *ALWAYS_VARYING}))


def variant_of(request: Request, headers: Iterable[str]) -> str:
    names = sorted(headers)
    values = ascii([request.headers.getlist(name) for name in names])
    return " ".join([*names, hashlib.sha1(values.encode()).hexdigest()[:16]])


def is_same_variant(variant: str | None, request: Request) -> bool:
    return variant is not None and variant == variant_of(request, variant.split()[:-1])
