"""Chromium through scrapy-playwright, started at the first page that needs it."""

import asyncio
import os
import shutil
import uuid
from contextlib import suppress
from typing import Any

from scrapy import Request, signals
from scrapy.http import Response

from caes_spiders.crawling.component import Component
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.downloads.browser.drawing import Deadline, Task, add_script
from caes_spiders.crawling.downloads.browser.headers import identity_for
from caes_spiders.crawling.downloads.browser.tunnel import Tunnel
from caes_spiders.crawling.downloads.cookies import cookies_of
from caes_spiders.crawling.downloads.gate import gate_of
from caes_spiders.crawling.downloads.sessions import Session, sessions_of
from caes_spiders.crawling.drops import Drop, drop_for_status
from caes_spiders.crawling.requests import RequestInfo, fetch, info_of
from caes_spiders.page import Page
from caes_spiders.schema.errors import CaesError
from caes_spiders.text.urls import site_of

PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
MAX_RENDERS, CLOSE_TIMEOUT = 4, 10
TASK_KEY = "caes_browser_task"
SKIPPED = ("image", "media", "font")
# The browser looks up no name and sends no packet by itself: all goes through each render's tunnel.
FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-background-networking",
]
CONTEXT = {"service_workers": "block", "accept_downloads": False, "viewport": {"width": 1280, "height": 900}}


def find_browser(chosen: str | None) -> str | None:
    """Return the browser's path, or None to let Playwright look for its own."""
    return next(filter(None, map(shutil.which, [chosen] if chosen else PROGRAMS)), None)


class Browser(Component):
    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.gate = crawl.part(gate_of)
        self.handler: Any = None
        self.is_missing = False
        self.starting, self.places = asyncio.Lock(), asyncio.Semaphore(MAX_RENDERS)
        self.crawler.signals.connect(self.close, signals.spider_closed)

    async def is_ready(self) -> bool:
        """Start the browser if it is not running, and tell whether there is one."""
        async with self.starting:
            if not self.handler:
                await self.start()
        return not self.is_missing

    async def start(self) -> None:
        from caes_spiders.crawling.downloads.browser.playwright_adapter import LateHandler

        self.handler = LateHandler(
            self.crawler, self.launch, lambda request: request.resource_type in SKIPPED
        )
        try:
            await self.handler.launch()
        except CaesError as error:
            self.crawl.notes.add(str(error))
            self.is_missing = True

    async def launch(self, chromium: Any) -> Any:
        from caes_spiders.crawling.downloads.browser.sandbox import launch

        given = self.crawl.configuration
        # With a proxy of its own, the browser could call its maker past the tunnels.
        environment = {
            name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")
        }
        path = find_browser(given.browser_path)
        options = {"args": FLAGS, "handle_sigint": False, "env": environment}
        browser, warning = await launch(chromium, path, options, must_sandbox=given.browser_sandbox)
        if warning:
            self.crawl.notes.add(warning)
        return browser

    async def page_at(self, url: str, trusted: str | None, task: Task) -> Page:
        """Return a page after the browser has done a task on it, or raise `Drop`. The crawl's rules hold."""
        if not await self.is_ready():
            raise Drop("needs_javascript", "no browser could be started")
        meta = RequestInfo("render", trusted).meta(dont_retry=True, dont_redirect=True, **{TASK_KEY: task})
        response = await fetch(self.crawl, Request(url, meta=meta))
        if not 200 <= response.status < 300:
            raise drop_for_status(response.status)
        return Page(response.body.decode(getattr(response, "encoding", "utf-8")), response.url)

    async def render(self, request: Request) -> Response:
        """Download a request of `page_at`. Each has a context of its own, closed after it."""
        from playwright.async_api import Error

        name = uuid.uuid4().hex
        async with self.places, Tunnel(self.gate, info_of(request).trusted) as tunnel:
            deadline = Deadline(self.crawl.configuration.render_timeout)
            drawn = request.replace(meta=self.instructions(request, name, tunnel, deadline))
            try:
                response: Response = await deadline.keep(self.handler.download_request(drawn))
            except TimeoutError:
                raise Drop("timeout", f"not rendered in {deadline.seconds:g} seconds") from None
            except Error as error:
                raise Drop("render_failed", error.message.splitlines()[0][:200]) from error
            finally:
                with suppress(Error, TimeoutError):
                    await asyncio.wait_for(self.handler.close_context(name), CLOSE_TIMEOUT)
        if not response.url.startswith("http"):
            raise tunnel.refusal or Drop("render_failed", "the page moved to a URL that did not load")
        return response.replace(request=request)

    def instructions(self, request: Request, name: str, tunnel: Tunnel, deadline: Deadline) -> dict[str, Any]:
        from scrapy_playwright.page import PageMethod

        session = self.crawl.part(sessions_of).get(site_of(request.url), Session())
        identity = identity_for(request, self.crawl.part(cookies_of), session)
        return {
            "playwright": True,
            "playwright_include_page": True,
            "playwright_context": name,
            "playwright_context_kwargs": CONTEXT | identity | {"proxy": {"server": tunnel.url}},
            "playwright_page_init_callback": add_script,
            "playwright_page_goto_kwargs": {"wait_until": "domcontentloaded", "timeout": 0},
            "playwright_page_methods": [PageMethod(request.meta[TASK_KEY], deadline)],
        }

    async def close(self) -> None:
        if self.handler:
            # After Ctrl-C the driver is gone already, and Playwright says so with a bare Exception.
            with suppress(Exception):
                await asyncio.wait_for(self.handler.close(), CLOSE_TIMEOUT)
