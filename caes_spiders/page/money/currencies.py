"""Currencies: their signs, their decimals, and which of them a shared sign means on a page."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from babel.core import get_global

from caes_spiders.page.document import Page
from caes_spiders.text.data import load_data
from caes_spiders.text.urls import split_host

USUAL_DECIMALS = 2
# A country's section of an international shop: "/en-ca/", "/ca/" or "ca.".
COUNTRY_SECTION = re.compile(
    r"https?://(?:([a-z]{2})\.[^/.]+\.|[^/]+/(?:[a-z]{2}[-_])?([a-z]{2})/)", re.IGNORECASE
)
LOCALE = re.compile(r"\s*([a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_]([a-z]{2}))?\b", re.IGNORECASE)


class Sign(NamedTuple):
    """What a way to write a currency stands for."""

    codes: Sequence[str]
    """The currencies that share it, the most usual first."""
    doubtful: bool = False
    """It mostly means something else, as "R" and "TOP" do."""
    power: int = 0
    """The amount is to be multiplied by ten to this power: -2 for cents."""


@cache
def country_currencies() -> dict[str, list[str]]:
    """Return the currencies that are legal tender in each country."""
    history: Any = get_global("territory_currencies")
    return {
        country: [code for code, _, ended, is_tender in currencies if is_tender and not ended]
        for country, currencies in history.items()
    }


@cache
def currency_signs() -> dict[str, Sign]:
    """Return each way to write a currency, ISO 4217 codes among them."""
    data = load_data("currencies")
    codes = {code for codes in country_currencies().values() for code in codes}
    doubtful_codes = data["doubtful_codes"].split()
    signs = {code: Sign([code], code in doubtful_codes) for code in (*codes, *data["more_codes"].split())}
    signs |= {sign: Sign([code]) for code, own in data["own_signs"].items() for sign in own}
    signs |= {sign: Sign(codes.split()) for sign, codes in data["signs"].items()}
    signs |= {sign: Sign(codes.split(), doubtful=True) for sign, codes in data["doubtful_signs"].items()}
    for sign, scaled in data["scaled"].items():
        signs[sign] = Sign(signs[scaled["of"]].codes, scaled.get("doubtful", False), scaled["power"])
    return signs


@lru_cache(maxsize=256)
def decimals_of(currency: str | None) -> int:
    """Return how many decimals a currency's prices have: none for the yen, three for the Kuwaiti dinar."""
    fractions: Any = get_global("currency_fractions")
    return int(fractions[currency][0]) if currency in fractions else USUAL_DECIMALS


def has_decimal_comma(currency: str | None) -> bool:
    return currency in load_data("currencies")["decimal_comma"].split()


def local_currencies(page: Page) -> Sequence[str]:
    """Return the currencies of the page's country: by its address, then by the locale that it declares."""
    ending = split_host(page.site).suffix if page.site else ""
    locale = page.attribute(0, "lang") or page.declared.meta.get("og:locale", "")
    section = COUNTRY_SECTION.match(page.address or "")
    return currencies_at(ending, section[1] or section[2] if section else "", locale[:16])


@lru_cache(maxsize=1024)
def currencies_at(ending: str, section: str, locale: str) -> Sequence[str]:
    countries = []
    if ending not in load_data("currencies")["generic_endings"].split():
        countries.append(ending.rpartition(".")[2].replace("uk", "gb"))
    if section and not locale.lower().startswith(section.lower()):  # "/ar/" may be Arabic or Argentina.
        countries.append(section.lower().replace("uk", "gb"))
    if parts := LOCALE.match(locale):
        likeliest = str(get_global("likely_subtags").get(parts[1].lower(), ""))  # "da" gives "da_Latn_DK"
        countries.append(parts[2] or ("TW" if "hant" in locale.lower() else likeliest[-2:]))
    return [code for country in countries for code in country_currencies().get(country.upper(), ())]


def currency_code(sign: str | None, local: Sequence[str] = ()) -> str | None:
    """Return the ISO 4217 code for a sign or a code. `local` are the currencies of the site's country."""
    if not sign:
        return None
    signs, sign = currency_signs(), sign.strip()
    known = signs.get(sign) or signs.get(sign.rstrip(".")) or signs.get(sign.upper())
    if known is None:
        return None
    return next((code for code in local if code in known.codes), known.codes[0])


def page_currency(page: Page, sign: str | None) -> str | None:
    """Return the ISO 4217 code that a sign has on this page."""
    return currency_code(sign, local_currencies(page)) if sign else None
