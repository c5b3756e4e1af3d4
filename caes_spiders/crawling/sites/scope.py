"""Which pages of the web a crawl may fetch, and which of them its user wants."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from urllib.parse import urlsplit

from caes_spiders.crawling.sites.hints import ending_of, segments_of
from caes_spiders.crawling.sites.leads import Lead, Role
from caes_spiders.crawling.sites.url_filter import UrlFilter
from caes_spiders.schema.result import Result
from caes_spiders.schema.things import kinds

HINTS_OF_TYPE = {
    "product": {"product"},
    "product_list": {"list"},
    "review": {"editorial"},
    "article": {"editorial"},
    "listing": {"list", "editorial"},
    "forum": {"forum"},
    "documentation": {"help"},
    "service": {"company"},
}
PDF_TYPES = frozenset({"article", "review", "documentation", "product_list"})


class Prospect(IntEnum):
    """What a lead promises before any page like it has been fetched."""

    UNLIKELY = 0
    NAVIGATION = 1
    """Not wanted itself, but it may lead to pages that are."""
    UNKNOWN = 2
    LIKELY = 3


@dataclass(frozen=True)
class Scope:
    include: UrlFilter = field(default_factory=lambda: UrlFilter(()))
    exclude: UrlFilter = field(default_factory=lambda: UrlFilter(()))
    only: Sequence[str] = ()
    is_confined: bool = False
    """The crawl begins among the included pages, and so need not leave them to find them."""

    @property
    def wants_products(self) -> bool:
        return not self.only or "product" in self.only

    @property
    def is_partial(self) -> bool:
        return bool(self.include or self.exclude)

    @property
    def hints(self) -> set[str]:
        return {hint for page_type in self.only for hint in HINTS_OF_TYPE.get(page_type, ())}

    def includes(self, url: str) -> bool:
        return (not self.include or self.include.match(url)) and not self.exclude.match(url)

    def may_fetch(self, url: str) -> bool:
        if self.only and PDF_TYPES.isdisjoint(self.only) and ending_of(url) == "pdf":
            return False
        return self.includes(url) if self.is_confined else not self.exclude.match(url)

    def wants(self, result: Result) -> bool:
        kind = result.thing["type"] if result.thing else None
        # A job advert may look like a product's page, but has no product.
        types = {kind, None if kind and result.page_type == "product" else result.page_type}
        return self.includes(result.url or "") and (not self.only or not types.isdisjoint(self.only))

    def prospect(self, lead: Lead) -> Prospect:
        is_included = self.includes(lead.url)
        if is_included and (not self.only or lead.hint in self.hints or self.suggests_thing(lead.url)):
            return Prospect.LIKELY
        if lead.hint == "list" or (lead.role in (Role.MENU, Role.NEXT) and lead.hint in {"", *self.hints}):
            return Prospect.NAVIGATION
        # A recipe may stand in a blog, and a job among a company's own pages.
        is_open = not lead.hint or not kinds().keys().isdisjoint(self.only)
        return Prospect.UNKNOWN if is_included and is_open else Prospect.UNLIKELY

    def suggests_thing(self, url: str) -> bool:
        paths = {path for name in self.only if name in kinds() for path in kinds()[name].paths}
        return bool(paths) and not paths.isdisjoint(segments_of(urlsplit(url).path))


def host_of(url: str) -> str:
    """Return the host with any port, and without `www.`."""
    return urlsplit(url).netloc.rpartition("@")[2].lower().removeprefix("www.")


def is_within(url: str, *hosts: str) -> bool:
    """Tell whether a URL is on one of these hosts, or on a subdomain of one."""
    return f".{host_of(url)}".endswith(tuple(f".{host}" for host in hosts))
