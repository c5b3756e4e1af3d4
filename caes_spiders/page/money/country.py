"""Which currency a shared sign such as "$" means on a page."""

import re
from collections.abc import Sequence

from caes_spiders.page.document import Page
from caes_spiders.text.money.currencies import currencies_at, currency_code
from caes_spiders.text.urls import split_host

# A country's section of an international shop: "/en-ca/", "/ca/" or "ca.".
COUNTRY_SECTION = re.compile(
    r"https?://(?:([a-z]{2})\.[^/.]+\.|[^/]+/(?:[a-z]{2}[-_])?([a-z]{2})/)", re.IGNORECASE
)


def local_currencies(page: Page) -> Sequence[str]:
    """Return the currencies of the page's country: by its URL, then by the locale that it declares."""
    ending = split_host(page.site).suffix if page.site else ""
    locale = page.attribute(0, "lang") or page.declared.meta.get("og:locale", "")
    section = COUNTRY_SECTION.match(page.known_url or "")
    return currencies_at(ending, section[1] or section[2] if section else "", locale[:16])


def page_currency(page: Page, sign: str | None) -> str | None:
    """Return the ISO 4217 code that a sign has on this page."""
    return currency_code(sign, local_currencies(page)) if sign else None
