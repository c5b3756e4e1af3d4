"""With `render=auto`: pages that look complete, but whose price or whose list a script has yet to fill in.

Only the analysis shows such a lack, so these pages are rendered after it and analysed again. A render costs
as much as a dozen pages, so each template is tried, and left alone if that brings nothing.
"""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.downloads.browser.chromium import Browser
from caes_spiders.crawling.downloads.browser.drawing import Drawing
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.items import PageItem
from caes_spiders.crawling.sites.hints import is_later_page
from caes_spiders.fields.records import find_records
from caes_spiders.page import Page
from caes_spiders.page.claims import claimed_total
from caes_spiders.page.more import (
    has_empty_price,
    has_more_button,
    has_scripts,
    is_unfinished,
    watches_scrolling,
)
from caes_spiders.page.problems import find_problem
from caes_spiders.schema.result import Record
from caes_spiders.text.urls import page_key

Lack: TypeAlias = Literal["price", "prices", "claim", "button", "scrolling"]

# One page may have no price even in a browser. A second shows that it is the template's habit.
TRIALS = 2
# The probability from which a page counts as a product or a list. Without its prices it looks less like one.
LIKELY = 0.25
# Shops send a list in batches of a round number, and of at least this many.
LEAST_BATCH, BATCH_FACTORS = 6, (4, 5, 6)


@dataclass
class Trials:
    """What rendering has done for one lack on one template."""

    helps: bool = False
    failed_sizes: list[int] = field(default_factory=list)
    """For each page that gained nothing, its number of records."""
    one_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock)

    def rules_out(self, size: int) -> bool:
        # A short list may simply be whole, which says nothing of longer ones.
        return not self.helps and sum(failed >= size for failed in self.failed_sizes) >= TRIALS


class Rerendering(FrontierComponent):
    def __init__(self, crawl: Crawl, analyse: Callable[[PageItem, Page], PageItem]) -> None:
        super().__init__(crawl)
        self.analyse = analyse
        self.trials: defaultdict[tuple[str | None, str | None, Lack], Trials] = defaultdict(Trials)
        self.paged: set[tuple[str | None, str | None]] = set()
        """The templates whose lists go on by links."""

    async def completed(self, item: PageItem) -> PageItem:
        """Return the page as a browser shows it, if it lacks something and that is better."""
        records = self.records_of(item)
        if item.target.key in self.crawl.replayed or not (lack := self.lack_of(item, records)):
            return item
        trials, size = self.trials[item.site, item.template_id, lack], len(records) * (lack == "scrolling")
        async with trials.one_at_a_time:
            if trials.rules_out(size):
                return item
            if not trials.helps:
                return await self.attempt(item, lack, trials, size)
        return await self.attempt(item, lack, trials, size)

    def records_of(self, item: PageItem) -> list[Record]:
        """Return a list's records, also where only the crawl wants them, to follow them."""
        if not is_list(item):
            return []
        return find_records(item.reading) if item.target.follow and not item.records else item.records

    def lack_of(self, item: PageItem, records: list[Record]) -> Lack | None:
        page, chosen = item.page, self.crawl.plan.options.extractors
        if item.next_page:
            self.paged.add((item.site, item.template_id))
        if not has_scripts(page):
            return None
        if (
            is_list(item)
            and not (item.next_page or is_later_page(item.url))
            and (lack := self.cut(item, records))
        ):
            return lack
        if item.rendered:
            return None
        if records:
            is_bare = chance(item, "product_list") >= LIKELY and not any(one["price"] for one in records)
            return "prices" if is_bare else None
        if "product" not in (chosen or ["product"]):
            return None
        if prices_of(item):
            # With the price's own place empty, an amount that no markup declares may be for something else.
            return "price" if not page.declared.holds_offer and has_empty_price(page) else None
        return "price" if chance(item, "product") >= LIKELY or has_empty_price(page) else None

    def cut(self, item: PageItem, records: list[Record]) -> Lack | None:
        """Return the sign that a list with no next page goes on."""
        if (claimed_total(item.page) or 0) > len(records) and (records or "records" in item.extractors):
            return "claim"
        # A search wants a page as a sample of its site, unless its list is to be followed.
        if not records or (item.query and not item.target.follow):
            return None
        if has_more_button(item.page):
            return "button"
        if item.rendered:
            return "scrolling" if is_unfinished(item.page) else None
        if len(records) < LEAST_BATCH or (item.site, item.template_id) in self.paged:
            return None
        is_batch = item.target.follow and any(len(records) % factor == 0 for factor in BATCH_FACTORS)
        return "scrolling" if is_batch or watches_scrolling(item.page) else None

    async def attempt(self, item: PageItem, lack: Lack, trials: Trials, size: int) -> PageItem:
        try:
            drawn = self.analyse(item, await self.render(item, lack))
        except Drop as drop:
            if trials.helps or lack == "button":
                self.frontier.add_gap(f"{item.url[:200]} is whole only in a browser, which failed: {drop}.")
            else:
                trials.failed_sizes.append(size)
            return item
        has_gained = self.has_gained(drawn, item, lack)
        if is_unfinished(drawn.page) and lack != "price" and (has_gained or lack == "button"):
            self.frontier.add_gap(f"The list at {item.url[:200]} could not be read to its end.")
        elif not has_gained:
            trials.failed_sizes.append(size)
        trials.helps |= has_gained
        return drawn if has_gained else item

    async def render(self, item: PageItem, lack: Lack) -> Page:
        delay = self.crawler.settings.getfloat("DOWNLOAD_DELAY")
        drawing = Drawing(is_patient=True, is_list=lack != "price" and not item.next_page, pause=delay)
        page = await self.crawl.part(Browser).page_at(item.url, item.target.trusted, drawing)
        if problem := find_problem(page):
            raise Drop(problem)
        if page_key(page.url or "") != page_key(item.url):
            raise Drop("render_failed", "a script left for another page")
        return page

    def has_gained(self, drawn: PageItem, plain: PageItem, lack: Lack) -> bool:
        if lack == "price":
            return prices_of(drawn) not in ([], prices_of(plain))
        new, old = (sum(1 + bool(one["price"]) for one in self.records_of(item)) for item in (drawn, plain))
        return new > old


def chance(item: PageItem, *types: str) -> float:
    return sum(item.page_types.get(name, 0) for name in types)


def is_list(item: PageItem) -> bool:
    return chance(item, "product_list", "listing") >= LIKELY and item.page_type != "product"


def prices_of(item: PageItem) -> list[str]:
    if not (product := item.product):
        return []
    return [price for price in (product["price"], *(one["price"] for one in product["variants"])) if price]
