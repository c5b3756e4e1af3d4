"""The page filter: what passes is a parsed page with content. Everything else is a `Drop`."""

import re

from scrapy import Request
from scrapy.http import HtmlResponse, Response
from w3lib.encoding import html_to_unicode

from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.downloads.browser.chromium import Browser
from caes_spiders.crawling.downloads.browser.drawing import Drawing
from caes_spiders.crawling.drops import Drop, Postponed, drop_for_status
from caes_spiders.crawling.requests import info_of, target_of
from caes_spiders.crawling.signals import file_met
from caes_spiders.page import Page
from caes_spiders.page.problems import find_problem

SNIFFED_LENGTH = 2000
HTML_START = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype\s+html|html|head|body|title|meta|div|h1|p|table)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
OTHER_START = re.compile(
    r'\s*(?:%PDF-|\{\s*"|\[\s*[{"]|(?:<\?xml[^>]*>\s*)*<(?:rss|feed|svg|urlset|sitemapindex)\b)'
)
CONTROL_CHARACTERS = re.compile("[\x01-\x08\x0e-\x1a]")
MAX_CONTROL_SHARE = 0.03


class PageResponse(HtmlResponse):
    page: Page
    rendered: bool


class PageFilterMiddleware(FrontierComponent):
    async def process_response(self, request: Request, response: Response) -> Response:
        if info_of(request).kind != "page":
            return response
        page, mode = await self.plain_page(request, response), self.crawl.plan.render
        problem, drawn = find_problem(page), None
        wanted = (
            problem != "too_large" if mode == "always" else mode == "auto" and problem == "needs_javascript"
        )
        if wanted and request.method == "GET" and (drawn := await self.render(request, needed=bool(problem))):
            page, problem = drawn, find_problem(drawn)
        if problem:
            raise Drop(problem)
        # The body stays for Scrapy, which holds downloads back by the size of the responses in work.
        passed = PageResponse(page.url or response.url, body=response.body, encoding="utf-8", request=request)
        passed.headers = response.headers
        passed.page, passed.rendered = page, drawn is not None
        return passed

    async def plain_page(self, request: Request, response: Response) -> Page:
        try:
            return page_of(response)
        except Drop as drop:
            if drop.reason == "not_html" and (target := target_of(request)):
                await self.crawl.consult(file_met, target=target, body=response.body)
            raise

    async def render(self, request: Request, *, needed: bool) -> Page | None:
        """Return the page as a browser draws it, or None where the plain one has to do."""
        browser = self.crawl.part(Browser)
        if not await browser.is_ready():
            return None
        try:
            return await browser.page_at(request.url, info_of(request).trusted, Drawing())
        except Drop as drop:
            if needed or isinstance(drop, Postponed):
                raise
            return None


def page_of(response: Response) -> Page:
    if not 200 <= response.status < 300:
        is_refused_redirect = 300 <= response.status < 400 and "Location" in response.headers
        raise (
            Drop("bad_url", "a redirect off the web")
            if is_refused_redirect
            else drop_for_status(response.status)
        )
    kind = (response.headers.get("Content-Type") or b"").decode("latin-1")
    html = html_to_unicode(kind, response.body)[1]
    if not is_html(kind, html[:SNIFFED_LENGTH]):
        raise Drop("not_html", kind[:100])
    return Page(html, response.url)


def is_html(content_type: str, start: str) -> bool:
    """Tell HTML by how it begins, and believe the content type only where that leaves doubt."""
    if HTML_START.match(start) or not start.strip():
        return True
    is_binary = len(CONTROL_CHARACTERS.findall(start)) > MAX_CONTROL_SHARE * len(start)
    return "html" in content_type.lower() and not is_binary and not OTHER_START.match(start)
