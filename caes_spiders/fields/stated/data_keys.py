"""Which field a key of a script's data holds, and its value as that field's."""

import re
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from caes_spiders.fields.candidates.features import CACHED_NAMES, meanings, name_words
from caes_spiders.fields.stated.stated_offer import condition_of, short_value, status_of
from caes_spiders.page.declared.marked_things import plain_text
from caes_spiders.page.declared.own_product import keys
from caes_spiders.page.money import currency_code, stated_amount
from caes_spiders.text.data import load_data
from caes_spiders.text.gtin import valid_gtin

# Fields whose keys `data/data_keys.toml` lists.
LISTED = (
    "currency", "stock", "brand", "sku", "mpn", "gtin", "description", "image", "rating", "review_count",
    "seller", "condition", "category",
)  # fmt: skip
# Any other key that holds a field has one of these in it.
TELLING = re.compile(r"pri[cxj]|pre[icz]|cena|amount|cost|currency|sku|code|number|no$")
MAX_KEY_LENGTH = 60
AMOUNT_TEXT = re.compile(r"\D{0,5}\d[\d.,'\s]{0,24}\D{0,6}")
HUNDREDTHS = re.compile(r"\b(?:cents?|pence|minor|pennies)\b")


@cache
def listed_fields() -> dict[str, str]:
    return {key: field for field in reversed(LISTED) for key in keys(field)}


@lru_cache(maxsize=CACHED_NAMES)
def field_of(key: str, above: str | None) -> str | None:
    """Return the field that a key holds. `above` is that of the key which holds the key's object."""
    if field := listed_fields().get(key):
        return field
    if above and key in keys(f"in_{above}"):
        return above
    if above != "price" and not TELLING.search(key[:MAX_KEY_LENGTH].lower()):
        return "id" if key in keys("id") else None
    words, meant = name_words(key), meanings(key)
    if "currency" in words:
        return "currency"
    if "price" in meant and (above == "price" or words != "amount"):
        return "price" if may_hold_amount(key) else None
    if above == "price" and not meant.isdisjoint(("current", "old", "regular", "gross", "net")):
        return "price" if may_hold_amount(key) else None
    if "sku" in meant and words.endswith(("sku", "code", "number", "no")):
        return "sku"
    return "id" if key in keys("id") else None


def value_of(field: str, key: str, value: Any, holder: dict[str, Any]) -> str | None:
    """Return a string, number or truth value in the form of a field, or None where it is no such value."""
    if field == "stock":
        status = status_of({"true": True, "false": False}.get(value, value))
        if "gone" in meanings(key):
            return {"InStock": "OutOfStock", "OutOfStock": "InStock"}.get(status or "")
        return status
    if not (text := plain_text(value)):
        return None
    match field:
        case "price":
            return data_amount(key, text, holder)
        case "currency":
            return currency_code(text) if len(text) == 3 and text.isalpha() else None
        case "gtin":
            return valid_gtin(text)
        case "condition":
            return condition_of(text)
        case "description":
            return text
        case "image":
            return text if text.startswith(("http", "/")) else None
    return short_value(text)


def may_hold_amount(key: str) -> bool:
    """Tell whether a key that speaks of a price may hold the sum, as `priceId` and `priceValid` do not."""
    return not re.search(load_data("data_keys")["no_amount"], name_words(key))


def data_amount(key: str, text: str, holder: dict[str, Any]) -> str | None:
    """Return an amount. A whole number is in minor units where its key or its object says so."""
    if not AMOUNT_TEXT.fullmatch(text) or "%" in text or text.startswith("-"):
        return None
    decimals = holder.get("currency_minor_unit")
    if HUNDREDTHS.search(name_words(key)):
        decimals = holder.get("fractionDigits", 2)
    if text.isdecimal() and decimals in (1, 2, 3):
        return stated_amount(f"{Decimal(text).scaleb(-int(decimals)):f}")
    return stated_amount(text)
