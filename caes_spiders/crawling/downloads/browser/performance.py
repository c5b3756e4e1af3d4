"""Doing a site's steps in the browser."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from caes_spiders.crawling.downloads.browser.drawing import Deadline, call
from caes_spiders.crawling.downloads.browser.steps import Step
from caes_spiders.crawling.drops import Drop
from caes_spiders.text.urls import site_of

if TYPE_CHECKING:
    from playwright.async_api import Locator
    from playwright.async_api import Page as Tab


def failure(detail: str) -> Drop:
    return Drop("actions_failed", detail, is_site_wide=True)


class Performance:
    """A task for the browser, which is to open `visits[0]` for it."""

    def __init__(self, steps: Sequence[Step], url: str) -> None:
        self.steps, self.url = steps, url
        self.visits = [url] * (steps[0].verb != "goto")
        self.visits += [urljoin(url, step.target) for step in steps if step.verb == "goto"]
        self.login_pages: set[str] = set()
        """The URLs at which a password was typed."""
        self.password_field: Locator | None = None
        self.state: Mapping[str, Any] | None = None
        """The browser's cookies and storage, once every step is done."""

    async def __call__(self, tab: "Tab", deadline: Deadline) -> None:
        from playwright.async_api import Error
        from playwright.async_api import TimeoutError as NotFoundError

        tab.set_default_timeout(deadline.seconds * 1000 / 2)
        for number, step in enumerate(self.steps, 1):
            deadline.renew(step.seconds or 0)
            try:
                if number > 1 or step.verb != "goto":
                    await self.do(step, tab)
            except Error as error:
                # Playwright's own message would repeat what was typed.
                cause = "found nothing in time" if isinstance(error, NotFoundError) else "could not be done"
                raise failure(f"step {number}, {step.verb} {step.target[:100]!r}, {cause}") from None
            if step.verb != "fill":
                with suppress(Error):
                    await call(tab, "settle", milliseconds=deadline.seconds * 1000 / 6, patient=True)
        if self.password_field and await self.password_field.is_visible():
            raise failure("the site still asks for the password after the last step")
        self.state = await tab.context.storage_state()

    async def do(self, step: Step, tab: "Tab") -> None:
        if step.verb == "goto":
            await tab.goto(urljoin(self.url, step.target), wait_until="domcontentloaded")
            return
        if step.seconds is not None:
            await asyncio.sleep(step.seconds)
            return
        element = tab.locator(step.target).locator("visible=true").first
        await element.wait_for()
        if step.verb == "click":
            await element.click()
        elif step.verb == "select":
            await element.select_option(step.value)
        elif step.verb == "fill":
            if site_of(tab.url) not in map(site_of, (self.url, *self.visits)):
                raise failure(f"nothing is typed at {site_of(tab.url)}, which no goto step names")
            if await element.get_attribute("type") == "password":
                self.login_pages.add(tab.url)
                self.password_field = element
            await element.fill(step.value)
