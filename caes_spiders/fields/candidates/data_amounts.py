"""Sums of money as a script's data writes them."""

import re
from decimal import Decimal
from typing import Any

from caes_spiders.fields.candidates.features import name_words
from caes_spiders.page.money import stated_amount

NO_AMOUNT = re.compile(
    r"\b(?:id|ids|type|percent\w*|pct|rate|count|code|date|until|list id|label|class|url|unit$|digits|format$"
    r"|precision|range id|group|level|tax$|vat$|quantity|qty|valid|show|has|is|display$|varies|decimals?$)\b"
)
AMOUNT_TEXT = re.compile(r"\D{0,5}\d[\d.,'\s]{0,24}\D{0,6}")
HUNDREDTHS = re.compile(r"\b(?:cents?|pence|minor|pennies)\b")


def may_hold_amount(key: str) -> bool:
    """Tell whether a key that speaks of a price may hold the sum, as `priceId` and `priceValid` do not."""
    return not NO_AMOUNT.search(name_words(key))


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
