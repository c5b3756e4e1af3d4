"""All that CaES uses of scrapy-playwright's internals. tests/downloads/test_browser.py fails if they move.

scrapy-playwright starts its driver with every crawl, and has no public way to start it later, or to close a
context whose page never answers.
"""

from collections.abc import Awaitable, Callable
from typing import Any

from scrapy.crawler import Crawler
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler


class LateHandler(ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]
    def __init__(
        self, crawler: Crawler, launch_options: dict[str, Any], abort: Callable[[Any], bool]
    ) -> None:
        super().__init__(crawler)
        self.abort_request, self.process_request_headers = abort, None
        self.config.launch_options |= launch_options

    async def on_own_loop(self, work: Awaitable[None]) -> None:
        """Run Playwright's work where it lives. On Windows that is a loop in another thread."""
        await self._maybe_future_from_coro(work)

    async def launch(self) -> None:
        await self.on_own_loop(self._launch())
        await self.on_own_loop(self._maybe_launch_browser())

    async def close_context(self, name: str) -> None:
        if wrapper := self.context_wrappers.get(name):
            await self.on_own_loop(wrapper.context.close())
