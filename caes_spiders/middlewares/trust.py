"""Every request meets the gate before it is sent. It gets a login only at that login's site."""

from urllib.parse import unquote

from scrapy import Request
from scrapy.utils.httpobj import urlparse_cached
from w3lib.http import basic_auth_header

from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.downloads.gate import gate_of
from caes_spiders.crawling.downloads.logins import login_for
from caes_spiders.crawling.downloads.refusals import Refusals
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.requests import info_of
from caes_spiders.text.urls import site_of_host

MAX_URL_LENGTH = 8000


class TrustMiddleware(FrontierComponent):
    async def process_request(self, request: Request) -> None:
        if (info := info_of(request)).kind == "service":
            return
        url = urlparse_cached(request)
        if url.scheme not in ("http", "https") or not url.hostname or len(request.url) > MAX_URL_LENGTH:
            raise Drop("bad_url", "not an http(s) URL of a sensible length")
        route = await self.crawl.part(gate_of).route_to(url.scheme, url.hostname, url.port, info.trusted)
        site = site_of_host(url.hostname)
        request.meta.update(download_slot=site, proxy=route.proxy)
        self.crawl.part(Refusals).check(site)
        if logins := self.crawl.plan.logins:
            request.headers.pop("Authorization", None)
            if login := login_for(request.url, logins):
                user, _, password = map(unquote, login.partition(":"))
                request.headers["Authorization"] = basic_auth_header(user, password, "utf-8")
