"""The URLs that a page or a sitemap leads to, each with what is known of it before it is fetched."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlsplit

from caes_spiders.crawling.sites.hints import (
    doubt_of,
    first_page,
    hint_of,
    is_dated,
    is_file,
    is_front_page,
    plain_url,
    switches,
)
from caes_spiders.offers.product_urls import link_key
from caes_spiders.page import Inside, Page
from caes_spiders.schema.result import Record

NUMBERS = re.compile(r"\d+")


class Role(IntEnum):
    """Where a URL was found."""

    LINK = 0
    LAST_RUN = 1
    SITEMAP = 2
    MENU = 3
    NEXT = 4
    CARD = 5


class Lead(NamedTuple):
    url: str
    role: Role
    hint: str = ""
    doubt: str = ""
    """Why it may not be worth a request: a key of `schedule.SAMPLES`."""
    card: str | None = None
    """The title and the price that its card shows."""
    series: str | None = None
    """The list of which it is a later page."""
    misses: int = 0
    """How many pages in a row gave nothing new, in the chain that led to it."""

    @property
    def key(self) -> str:
        return link_key(self.url)

    @property
    def is_listed(self) -> bool:
        return self.role == Role.SITEMAP

    @property
    def leads_on(self) -> bool:
        """It looks like a menu's page or a list, without which other pages may be missed."""
        return self.hint == "list" or (self.role in (Role.NEXT, Role.MENU) and self.hint != "company")


def listed_lead(url: str, sitemap_hint: str) -> Lead | None:
    if is_file(url) or (doubt := doubt_of(url)) == "action":
        return None
    # A sitemap of products also lists the shop's front page, but one of posts may hold anything.
    hint = hint_of(url)
    hint = "product" if sitemap_hint == "product" and hint != "list" else hint or sitemap_hint
    is_own_page = doubt == "account" and hint != "product" and "/" not in urlsplit(url).path.strip("/")
    return Lead(plain_url(url), Role.SITEMAP, hint, "account" * is_own_page)


def is_card(record: Record) -> bool:
    """A list often shows no price for what is sold out."""
    return bool(record["url"] and (record["price"] or record["availability"]))


def card_label(title: str | None, price: str | None) -> str:
    return f"{title or ''}\t{price or ''}"


def page_leads(page: Page, records: Sequence[Record], next_page: str | None) -> Iterator[Lead]:
    """Yield a page's cards, its next page and its other links."""
    for record in filter(is_card, records):
        if not is_file(url := plain_url(record["url"] or "")) and doubt_of(url) != "action":
            yield Lead(url, Role.CARD, "product", card=card_label(record["title"], record["price"]))
    if next_page:
        yield Lead(plain_url(next_page), Role.NEXT, hint_of(next_page))
    in_menu: dict[str, bool] = {}
    for node in page.nodes("a"):
        flags, reference = page.outline.flags[node], page.attribute(node, "href")
        is_menu = bool(flags & (Inside.NAV | Inside.HEADER | Inside.FOOTER)) and not flags & Inside.ARTICLE
        in_menu[reference] = is_menu or in_menu.get(reference, False)
    for reference, is_menu in in_menu.items():
        if (link := page.absolute(reference)) and (lead := link_lead(link, is_menu)):
            yield lead


@lru_cache(maxsize=4096)  # A site's menus repeat on every page.
def link_lead(url: str, is_menu: bool) -> Lead | None:
    url = plain_url(url)
    return None if is_file(url) else Lead(url, Role.MENU if is_menu else Role.LINK, hint_of(url))


class Source:
    """The page that links stand on. A link that only adds to its URL seldom leads to anything new."""

    def __init__(self, url: str, *, is_list: bool, is_product: bool) -> None:
        self.url, self.is_list, self.is_product = url, is_list, is_product
        self.first = first_page(url)
        self.path, self.words = self.first.partition("?")[0], words_of(self.first)
        self.is_front, self.is_dated = is_front_page(url), is_dated(url)
        self.form = NUMBERS.sub("", url)

    def judged(self, lead: Lead) -> Lead:
        """Return a link with the doubt that its words, or its relation to this page, give rise to."""
        if lead.role in (Role.CARD, Role.NEXT):
            return lead
        doubt, is_here = doubt_of(lead.url), self.is_here(lead)
        if is_here and switches(lead.url) - switches(self.url):
            doubt = "action"
        if doubt != "action" and first_page(lead.url) == self.first != lead.url:
            return lead._replace(role=Role.NEXT)
        if not doubt and (is_here or lead.role == Role.LINK) and not self.is_front:
            doubt = self.relation(is_here) if words_of(lead.url) > self.words else ""
        return lead._replace(doubt=doubt) if doubt else lead

    def relation(self, is_here: bool) -> str:
        if self.is_list:
            return "view" if is_here else "sublist"
        return "subpage" if is_here or self.is_product else ""

    def is_here(self, lead: Lead) -> bool:
        return lead.url.partition("?")[0] in (self.path, self.url.partition("?")[0])

    def goes_on_in(self, lead: Lead) -> bool:
        """Tell whether a lead is the next step of a chain that might never end."""
        is_step = NUMBERS.sub("", lead.url) == self.form or (self.is_dated and is_dated(lead.url))
        return lead.role == Role.NEXT or (is_step and lead.role != Role.CARD)


def words_of(url: str) -> frozenset[str]:
    parts = urlsplit(url)
    return frozenset(re.findall(r"[^\W_]+", re.sub(r"\.html?$", "", parts.path) + " " + parts.query))
