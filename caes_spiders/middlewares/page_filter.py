"""The page filter: what passes is a parsed page with content. Everything else is a `Drop`."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from scrapy import Request
from scrapy.http import HtmlResponse, Response

from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.downloads.browser.chromium import Browser
from caes_spiders.crawling.downloads.browser.drawing import Drawing
from caes_spiders.crawling.drops import Drop, Postponed, drop_for_status
from caes_spiders.crawling.requests import info_of, target_of
from caes_spiders.crawling.signals import file_met
from caes_spiders.page import Page
from caes_spiders.page.media_types import html_of, is_pdf, is_readable
from caes_spiders.page.problems import find_problem

# Each thread waits for a process, so this bounds the memory that PDFs take.
PDF_READERS = ThreadPoolExecutor(2)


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
        wanted = wanted and not page.converted_from
        is_replayed = (target := target_of(request)) and target.key in self.crawl.replayed
        if (
            wanted
            and not is_replayed
            and request.method == "GET"
            and (drawn := await self.render(request, needed=bool(problem)))
        ):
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
            return await page_of(response)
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


async def page_of(response: Response) -> Page:
    if not 200 <= response.status < 300:
        is_refused_redirect = 300 <= response.status < 400 and "Location" in response.headers
        raise (
            Drop("bad_url", "a redirect off the web")
            if is_refused_redirect
            else drop_for_status(response.status)
        )
    kind = (response.headers.get("Content-Type") or b"").decode("latin-1")
    if not is_readable(response.body, response.url, kind):
        raise Drop("not_html", kind[:100])
    convert = partial(html_of, response.body, response.url, kind)
    # Another process reads a PDF, and the crawl goes on meanwhile.
    html = (
        await asyncio.get_running_loop().run_in_executor(PDF_READERS, convert)
        if is_pdf(response.body)
        else convert()
    )
    return Page(html, response.url)
