"""The URLs that a page or a sitemap leads to, each with what is known of it before it is fetched."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.sites.hints import (
    hint_of,
    is_dated,
    is_later_page,
    is_never_wanted,
    is_trap,
    plain_url,
)
from caes_spiders.offers.addresses import address_key
from caes_spiders.page import Inside, Page
from caes_spiders.schema.result import Record
from caes_spiders.text.urls import without_tracking


class Role(IntEnum):
    """Where a URL was found. A later role says more of what the page is."""

    LINK = 0
    SITEMAP = 1
    NEXT = 2
    MENU = 3
    RECORD = 4


class Lead(NamedTuple):
    url: str
    role: Role
    hint: str

    @property
    def key(self) -> str:
        """What all links to its page share, whichever list they stand in and however they sort it."""
        return lead_key(self.url)

    @property
    def is_listed(self) -> bool:
        return self.role == Role.SITEMAP

    @property
    def leads_on(self) -> bool:
        """It looks like a menu's page or a list, without which other pages may be missed."""
        return self.hint == "list" or (self.role in (Role.NEXT, Role.MENU) and self.hint != "company")

    def target(self, host: str, trusted: str | None, priority: int) -> Target:
        group = f"priority {priority}"
        return Target(
            self.url,
            follow=self.leads_on,
            trusted=trusted,
            group=group,
            priority=priority,
            within=host,
            key=self.key,
        )


@lru_cache(maxsize=4096)  # A site's menus repeat on every page.
def lead_key(url: str) -> str:
    return address_key(plain_url(url))


def listed_lead(url: str, sitemap_hint: str) -> Lead | None:
    if is_never_wanted(url):
        return None
    # A sitemap of products also lists the shop's front page, but one of posts may hold anything.
    hint = hint_of(url)
    hint = "product" if sitemap_hint == "product" and hint != "list" else hint or sitemap_hint
    return Lead(without_tracking(url), Role.SITEMAP, hint)


def page_leads(
    page: Page, records: Sequence[Record], following: str | None, *, goes_on: bool
) -> Iterator[Lead]:
    """Yield a page's records, its next page and its other links. Unless its list goes on, no later page."""
    here = page.url or ""
    leads = [lead for record in records if (lead := record_lead(record))]
    # Only where the user began at a facet or a search does its next page count.
    if following and (is_trap(here) or not is_trap(following)):
        leads.append(Lead(without_tracking(following), Role.NEXT, hint_of(following)))
    leads += link_leads(page)
    is_calendar = is_dated(here)
    for lead in leads:
        is_other_date = is_calendar and is_dated(lead.url) and lead.role != Role.RECORD
        if not is_other_date and (goes_on or lead.role != Role.NEXT):
            yield lead


def record_lead(record: Record) -> Lead | None:
    url, is_offer = record["url"], record["price"] or record["availability"]
    if not url or is_never_wanted(url) or (is_trap(url) and not is_offer):
        return None
    return Lead(plain_url(url), Role.RECORD, "product" if is_offer else hint_of(url))


def link_leads(page: Page) -> Iterator[Lead]:
    in_menu: dict[str, bool] = {}
    for node in page.nodes("a"):
        flags, reference = page.outline.flags[node], page.attribute(node, "href")
        is_menu = bool(flags & (Inside.NAV | Inside.HEADER | Inside.FOOTER)) and not flags & Inside.ARTICLE
        in_menu[reference] = is_menu or in_menu.get(reference, False)
    for reference, is_menu in in_menu.items():
        if (url := page.absolute(reference)) and (lead := link_lead(url, is_menu)):
            yield lead


@lru_cache(maxsize=4096)
def link_lead(url: str, is_menu: bool) -> Lead | None:
    if is_trap(url := plain_url(url)) or is_never_wanted(url):
        return None
    return Lead(url, Role.NEXT if is_later_page(url) else Role.MENU if is_menu else Role.LINK, hint_of(url))
