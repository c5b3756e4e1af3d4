"""The cookies that sites set, and the user's own.

This stands in for Scrapy's middleware, which at the first cookie downloads the list of public suffixes:
on the event loop, and past the gate.
"""

from scrapy import Request
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from caes_spiders.crawling.component import Component
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.downloads.cookies import cookies_of, pairs_in
from caes_spiders.crawling.downloads.sessions import Session, sessions_of
from caes_spiders.crawling.requests import info_of
from caes_spiders.schema.errors import CaesError
from caes_spiders.text.urls import site_of, split_host

SESSION_KEY = "caes_session"


class CookiesMiddleware(Component):
    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.saved, self.sessions, self.usual = crawl.part(cookies_of), crawl.part(sessions_of), Session()
        self.takes_cookies = self.crawler.settings.getbool("COOKIES_ENABLED")
        if self.saved and self.crawler.settings.getbool("HTTPCACHE_ENABLED"):
            raise CaesError("HTTPCACHE_ENABLED would write your cookies to disk. Leave it or `cookies` out.")

    def process_request(self, request: Request) -> None:
        # The answer's cookies go to this session, even if the site has a new one by then.
        session = request.meta[SESSION_KEY] = self.sessions.get(site_of(request.url), self.usual)
        if self.takes_cookies:
            request.headers.pop("Cookie", None)
            session.jar.add_cookie_header(request)
        saved = [cookie for cookie in (*session.cookies, *self.saved) if cookie.is_for(request.url)]
        if saved and info_of(request).kind != "service":
            # As in a browser, a cookie that the site has set since takes the place of the saved one.
            pairs = pairs_in(request.headers.get("Cookie"))
            for cookie in saved:
                pairs.setdefault(cookie.name, cookie.value)
            request.headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in pairs.items())

    def process_response(self, request: Request, response: Response) -> Response:
        jar = request.meta.get(SESSION_KEY, self.usual).jar
        for cookie in jar.make_cookies(response, request):
            # A cookie for a suffix such as co.uk would reach other people's sites.
            if not split_host(domain := cookie.domain.removeprefix(".")).domain:
                if domain != urlparse_cached(request).hostname:
                    continue
                cookie.domain = domain
            jar.set_cookie_if_ok(cookie, request)
        return response
