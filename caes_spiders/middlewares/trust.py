"""Every request, and every redirect, meets the gate before it is sent."""

from scrapy import Request
from scrapy.resolver import dnscache
from scrapy.utils.httpobj import urlparse_cached

from caes_spiders.crawling.component import Component
from caes_spiders.crawling.drops import Drop
from caes_spiders.demo import is_sample
from caes_spiders.page.urls import site_of_host

MAX_URL_LENGTH = 8000


class TrustMiddleware(Component):
    async def process_request(self, request: Request) -> None:
        if request.meta.get("service"):
            return
        parts = urlparse_cached(request)
        if parts.scheme not in ("http", "https") or not parts.hostname or len(request.url) > MAX_URL_LENGTH:
            raise Drop("bad_url", "not an http(s) address of a sensible length")
        host, gate = parts.hostname, self.spider.gate
        address, port = await gate.address_for(host, parts.port or 80, request.meta.get("trusted"))
        # Twisted looks a host up as the address spells it, capitals included.
        dnscache[parts.netloc.rpartition("@")[2][: len(host)]] = address
        request.meta["download_slot"] = site_of_host(host)
        if gate.demo_port and is_sample(host):
            request.meta["proxy"] = f"http://{address}:{port}"
