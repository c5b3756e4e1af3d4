"""Amounts and currencies, as pages and their markup write them."""

import re
from decimal import Decimal
from functools import cache

from price_parser.parser import parse_number

from caes_spiders.data import load_data

SPACES = " \u00a0\u202f\u2009"
# Thousands may be grouped the Indian way, by twos.
NUMBER = re.compile(
    rf"(?=\d)(?:(?<![\d.,])(?:[1-9]\d{{0,2}}(?:(?:,\d\d){{0,2}}[.,'’{SPACES}]\d{{3}}(?!\d)){{1,3}}|\d{{1,9}})(?:[.,]\d\d?)?(?!\d)"
    r"|(?<=\D[.,])\d{1,3}(?:[.,]\d{3}){0,3}(?:[.,]\d\d?)?(?!\d))"
)
MACHINE_NUMBER = re.compile(r"\d{1,12}(?:\.\d{1,20})?")
GROUPING = re.compile(rf"['’{SPACES}]")


@cache
def currency_signs() -> dict[str, str]:
    """Return the ISO 4217 code for each way to write a currency."""
    data = load_data("currencies")
    signs = {sign: code for code, signs in data["signs"].items() for sign in signs}
    return signs | {code: code for code in data["codes"].split()}


def shown_amount(text: str) -> str | None:
    """Return the first number of a text for people, such as "1 299,00", with a dot and no grouping."""
    number = NUMBER.search(text)
    amount = parse_number(GROUPING.sub("", number[0])) if number else None
    return None if amount is None else str(amount)


def stated_amount(text: str | None) -> str | None:
    """Return a price from markup, where a dot is always the decimal point. Zero stands for no price."""
    amount = text if text and MACHINE_NUMBER.fullmatch(text) else shown_amount(text or "")
    if amount is None or not Decimal(amount):
        return None
    return f"{Decimal(amount):.2f}" if "." in amount else str(int(amount))


def currency_code(sign: str | None, places: tuple[str, ...] = ()) -> str | None:
    """Return the ISO 4217 code for a sign or a code. `places` are the site's country and language."""
    if not sign:
        return None
    shared = load_data("currencies")["shared"].get(sign.rstrip("."), {})
    code = next((shared[place] for place in places if place in shared), currency_signs().get(sign))
    return code or (sign.upper() if re.fullmatch("[A-Za-z]{3}", sign) else None)
