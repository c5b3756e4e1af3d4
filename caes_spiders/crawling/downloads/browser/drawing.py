"""What the browser does on a page before its HTML is taken. render.js is the other half."""

import asyncio
import time
from collections.abc import Awaitable
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from caes_spiders.page.more import more_patterns

if TYPE_CHECKING:
    from playwright.async_api import Page as Tab

Value = TypeVar("Value")

# Times that a page is made to grow. A feed of news never ends, and a shop's list should be read to its end.
PAGE_ROUNDS, LIST_ROUNDS = 20, 300


class Deadline:
    """A time limit that begins again whenever the work has come further."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.renew()

    def renew(self, extra: float = 0) -> None:
        self.end = time.monotonic() + self.seconds + extra

    @property
    def left(self) -> float:
        return self.end - time.monotonic()

    async def keep(self, work: Awaitable[Value]) -> Value:
        """Return the work's result, or raise `TimeoutError`."""
        running = asyncio.ensure_future(work)
        try:
            while not running.done():
                if self.left <= 0:
                    raise TimeoutError
                await asyncio.wait([running], timeout=self.left)
            return running.result()
        finally:
            running.cancel()


class Task(Protocol):
    async def __call__(self, tab: "Tab", deadline: Deadline, /) -> None: ...


async def add_script(tab: "Tab", _request: object) -> None:
    await tab.add_init_script(files(__package__).joinpath("render.js").read_text(encoding="utf-8"))


async def call(tab: "Tab", function: str, **options: object) -> Any:
    """Call a function of render.js. A script that leaves for another page meanwhile is followed once."""
    from playwright.async_api import Error

    script = f"options => window.caes?.{function}(options)"
    try:
        return await tab.evaluate(script, options)
    except Error:
        await tab.wait_for_load_state("domcontentloaded")
        return await tab.evaluate(script, options)


@dataclass(frozen=True)
class Drawing:
    """Waits for late content, scrolls for lazy content, and writes the boxes."""

    is_patient: bool = False
    """Something is known to be missing, so wait for timers even on a page that looks drawn."""
    is_list: bool = False
    """Also press "more", and go on for as long as the list grows."""
    pause: float = 0
    """Seconds between two rounds, each of which asks the site for more."""

    async def __call__(self, tab: "Tab", deadline: Deadline) -> None:
        await call(tab, "settle", milliseconds=deadline.seconds * 1000 / 6, patient=self.is_patient)
        more, state = more_patterns() if self.is_list else None, "grown"
        for _ in range(LIST_ROUNDS if self.is_list else PAGE_ROUNDS):
            if self.is_list:
                await asyncio.sleep(self.pause)
                deadline.renew()
            state = await call(tab, "grow", more=more, milliseconds=deadline.left * 1000 / 3)
            if state != "grown" or (not self.is_list and deadline.left < deadline.seconds / 2):
                break
        await call(tab, "finish", unfinished=state != "ended")
