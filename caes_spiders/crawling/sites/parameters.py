"""Which parameters of a site's URLs matter. A page is fetched with one and without it, and compared."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeAlias
from urllib.parse import parse_qsl, urlsplit

from caes_spiders.crawling.sites.hints import is_later_page, place_of
from caes_spiders.crawling.sites.leads import Lead, Role
from caes_spiders.crawling.sites.marks import content_mark
from caes_spiders.offers.product_urls import keeping
from caes_spiders.page import Page
from caes_spiders.schema.result import Result


class Sample(NamedTuple):
    page: Page
    result: Result


Fetch: TypeAlias = Callable[[str], Awaitable[Sample | None]]
"""Returns None where the URL gives no page."""

# After this many of its values made no difference, no value of a parameter is taken to.
IDLE_VALUES = 3
# A value this long is a token, and what holds for it on one kind of page holds for the whole site.
TOKEN_LENGTH = 6
# These often name the page that the URL gives anyway, though other values matter.
DEFAULT_VALUES = ("0", "1")
MAX_COMPARISONS = 100


class Parameters:
    """What has been learned of one site."""

    def __init__(self, fetch: Fetch) -> None:
        self.fetch, self.comparing = fetch, asyncio.Lock()
        self.idle: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        """By kind of page and name, the values that made no difference. The kind "" has the tokens."""
        self.mattering: set[tuple[str, str, bool]] = set()
        self.tries: Counter[tuple[str, str, bool]] = Counter()

    def plain(self, url: str) -> str:
        """Return a URL without the parameters that are known to make no difference."""
        if "?" not in url or not self.idle:
            return url
        place = place_of(url)
        return keeping(url, lambda name, value: not self.is_idle(place, name, value))

    def is_idle(self, place: str, name: str, value: str) -> bool:
        if value in (values := self.idle.get((place, name), ())):
            return True
        tokens = self.idle.get(("", name), ()) if len(value) >= TOKEN_LENGTH else ()
        return max(len(values), len(tokens)) >= IDLE_VALUES and (place, name, False) not in self.mattering

    async def learn(self, lead: Lead) -> str:
        """Return a lead's URL without the parameters that make no difference, trying those not yet known."""
        url, place = lead.url, place_of(lead.url)
        for part in filter(None, urlsplit(url).query.split("&")):
            name, _, value = part.partition("=")
            case = place, name, value in DEFAULT_VALUES
            if case in self.mattering or (
                is_later_page(f"/list?{part}") and lead.role == Role.NEXT and not case[2]
            ):
                continue
            async with self.comparing:
                is_open = self.tries[case] < 2 * IDLE_VALUES and self.tries.total() < MAX_COMPARISONS
                if is_open and case not in self.mattering and not self.is_idle(place, name, value):
                    self.tries[case] += 1
                    verdict = await self.matters(self.plain(url), name, is_card=lead.role == Role.CARD)
                    if verdict:
                        self.mattering.add(case)
                    elif verdict is not None:
                        for kind in (place, "") if len(value) >= TOKEN_LENGTH else (place,):
                            self.idle[kind, name].add(value)
        return self.plain(url)

    async def matters(self, url: str, name: str, *, is_card: bool) -> bool | None:
        """Return None where the page cannot tell, as when a card leads to a notice in its product's place."""
        full = await self.fetch(url)
        if not full or (is_card and not (full.result.product and full.result.product["price"])):
            return None
        if not (bare := await self.fetch(keeping(url, lambda other, _: other != name))):
            return True
        if is_renewed(name, full.page, bare.page):
            return False
        texts = [[block.text for block in one.page.blocks] for one in (full, bare)]
        is_same = texts[0] == texts[1] and full.result.product == bare.result.product
        return not is_same and content_mark(bare.result) != content_mark(full.result)


def is_renewed(name: str, first: Page, second: Page) -> bool:
    """Tell whether two visits got other values of a parameter on the same links, as they do of a token."""
    one, other = (links_with(name, page) for page in (first, second))
    shared = one.keys() & other.keys()
    return len(shared) >= IDLE_VALUES and all(one[link].isdisjoint(other[link]) for link in shared)


def links_with(name: str, page: Page) -> dict[str, set[str]]:
    """Return a parameter's long values, by the rest of each link that has one."""
    links = defaultdict(set)
    for reference in page.values_of("href").values():
        if len(value := dict(parse_qsl(reference.partition("?")[2])).get(name, "")) >= TOKEN_LENGTH:
            links[keeping(reference, lambda other, _: other != name)].add(value)
    return links
