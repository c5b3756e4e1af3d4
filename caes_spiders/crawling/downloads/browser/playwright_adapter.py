"""All that CaES uses of scrapy-playwright's internals. A test fails if they move.

scrapy-playwright starts its driver with every crawl, and has no public way to start it later, or to close a
context whose page never answers.
"""

from collections.abc import Awaitable, Callable
from typing import Any

from playwright.async_api import Browser, BrowserType
from scrapy.crawler import Crawler
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.provider import PlaywrightBrowserProvider


class LateHandler(ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]
    def __init__(
        self,
        crawler: Crawler,
        launch: Callable[[BrowserType], Awaitable[Browser]],
        abort: Callable[[Any], bool],
    ) -> None:
        class Provider(PlaywrightBrowserProvider):  # type: ignore[misc]
            async def launch_browser(self) -> Browser:
                return await launch(self.browser_type)

        super().__init__(crawler)
        self.abort_request, self.process_request_headers = abort, None
        self.browser_provider_cls = Provider

    async def on_own_loop(self, work: Awaitable[None]) -> None:
        """Run Playwright's work where it lives. On Windows that is a loop in another thread."""
        await self._maybe_future_from_coro(work)

    async def launch(self) -> None:
        await self.on_own_loop(self._launch())
        await self.on_own_loop(self._maybe_launch_browser())

    async def close_context(self, name: str) -> None:
        if wrapper := self.context_wrappers.get(name):
            await self.on_own_loop(wrapper.context.close())
