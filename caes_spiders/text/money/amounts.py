"""Numbers, in any script and grouping, as plain amounts such as "1299.00"."""

import re
from decimal import Decimal

from caes_spiders.text.money.currencies import USUAL_DECIMALS, decimals_of, has_decimal_comma

# These only ever group thousands. A point or a comma may do that too, or open the decimals.
GROUP_MARKS = "'’٬ \u00a0\u202f\u2009"
POINTS = ".,٫．，"
THOUSANDS = rf"(?:,\d\d){{0,2}}[.,，{GROUP_MARKS}]\d{{3}}(?!\d)"  # India groups by twos: 1,23,456
# A number does not start in the middle of another, as the "5" of "1.2.5" would. The digit comes before that
# test, so that the matcher can skip to it.
FIRST_DIGIT = r"\d(?<!\d\d)(?<!\d[.,]\d)"
GROUPED = rf"(?<!0)\d{{0,2}}(?:{THOUSANDS}){{1,3}}"
NUMBER = re.compile(rf"{FIRST_DIGIT}(?:{GROUPED}|\d{{0,8}})(?:[{POINTS}]\d{{1,5}})?(?!\d)")
MACHINE_NUMBER = re.compile(r"\d{1,12}(?:\.\d{1,20})?")
PLAIN_MARKS = str.maketrans("٫．，", "..,", GROUP_MARKS)


def amount_of(number: str, currency: str | None = None) -> Decimal:
    """Return the value of a text that `NUMBER` matched. The currency settles "12.345"."""
    if number.isdecimal():
        return Decimal(number)
    plain = number.translate(PLAIN_MARKS)
    place = max(plain.rfind("."), plain.rfind(","))
    if place < 0:
        return Decimal(plain)
    whole, point, fraction = plain[:place], plain[place], plain[place + 1 :]
    digits = whole.replace(".", "").replace(",", "")
    if len(fraction) == 3 and "٫" not in number and groups_thousands(whole, point, currency):
        return Decimal(digits + fraction)
    return Decimal(f"{digits}.{fraction}")


def groups_thousands(whole: str, mark: str, currency: str | None) -> bool:
    """Tell whether a point or comma before a number's last three digits groups them."""
    if mark in whole:
        return True
    if whole == "0":
        return False
    if decimals_of(currency) < 3:
        return True
    return mark == "," and whole.isdecimal() and not has_decimal_comma(currency)


def shown_amount(text: str, currency: str | None = None) -> str | None:
    """Return the first number of a text for people, such as "1 299,00", with a dot and no grouping."""
    number = NUMBER.search(text)
    return f"{amount_of(number[0], currency):f}" if number else None


def stated_amount(text: str | None, currency: str | None = None) -> str | None:
    """Return a price from markup, where a dot is always the decimal point. Zero stands for no price."""
    amount = text if text and MACHINE_NUMBER.fullmatch(text) else shown_amount(text or "", currency)
    if amount is None or not (value := Decimal(amount)):
        return None
    if "." not in amount:
        return str(int(value))
    rounded = round(value, max(decimals_of(currency), USUAL_DECIMALS))
    return f"{rounded or value.normalize():f}"  # A part that costs 0.004 is not free.
