"""Currencies: their signs, their decimals, and which of them a shared sign means in a country."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from babel.core import get_global

from caes_spiders.text.data import load_data

USUAL_DECIMALS = 2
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


@lru_cache(maxsize=1024)
def currencies_at(ending: str, section: str, locale: str) -> Sequence[str]:
    """Return the currencies that a domain's ending, a URL's country section and a locale suggest."""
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
