"""The cookies that sites set, and the user's own."""

from scrapy import Request
from scrapy.downloadermiddlewares import cookies as scrapy_cookies
from scrapy.exceptions import NotConfigured

from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.downloads.cookies import cookies_of, pairs_in
from caes_spiders.crawling.requests import info_of
from caes_spiders.schema.errors import CaesError
from caes_spiders.text.urls import split_host


class SiteCookiesMiddleware(scrapy_cookies.CookiesMiddleware):
    """Scrapy's jar, with the bundled list of public suffixes.

    At the first cookie, Scrapy would download that list on the event loop, past the gate. It has no setting
    for this, so a private name is replaced, and a test fails if that name moves.
    """

    def __init__(self, debug: bool = False) -> None:
        super().__init__(debug)
        scrapy_cookies._split_domain = split_host


class UserCookiesMiddleware(FrontierComponent):
    """Adds them as a request leaves, after Scrapy's jar and so out of sight of COOKIES_DEBUG."""

    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.cookies = crawl.part(cookies_of)
        if not self.cookies:
            raise NotConfigured
        if self.crawler.settings.getbool("HTTPCACHE_ENABLED"):
            raise CaesError("HTTPCACHE_ENABLED would write your cookies to disk. Leave it or `cookies` out.")

    def process_request(self, request: Request) -> None:
        if info_of(request).kind == "service":
            return
        # As in a browser, a cookie that the site has set since takes the place of the saved one.
        pairs = pairs_in(request.headers.get("Cookie"))
        for cookie in self.cookies:
            if cookie.is_for(request.url):
                pairs.setdefault(cookie.name, cookie.value)
        if pairs:
            request.headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in pairs.items())
