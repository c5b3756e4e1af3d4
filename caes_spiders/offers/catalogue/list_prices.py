"""The amounts of a price list, which may be written with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable
from decimal import Decimal

from caes_spiders.offers.catalogue.file_rows import Cell
from caes_spiders.schema.errors import CaesError
from caes_spiders.text.money.currencies import currency_code, decimals_of
from caes_spiders.text.user_files import Money

# An amount, with a currency before or after it. "12,-" is a round price.
MONEY = re.compile(
    r"(?P<before>[^\d(−-]*?)(?P<number>[.,]?\d[\d.,'’ ]*?)(?:[.,][-–]+)? ?(?P<after>[^\d.,'’ ]\D*)?"
)
WRITTEN = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d\d)*(?:[,'’ ]\d{3})+)(?:\.\d+)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,\d+)?"),
}
MAX_PRICE = 10**12


def readings(cell: Cell) -> dict[str, Decimal]:
    """Return a cell's value under each decimal mark with which it is a number."""
    if not isinstance(cell, str):
        return dict.fromkeys(WRITTEN, Decimal(f"{cell:.12g}"))
    money = MONEY.fullmatch(cell)
    if not money or not all(currency_code(sign) for sign in money.group("before", "after") if sign):
        return {}
    number = money["number"].strip()
    return {
        mark: Decimal(re.sub(rf"[^\d{mark}]", "", number).replace(mark, "."))
        for mark, form in WRITTEN.items()
        if form.fullmatch(number)
    }


def decimal_mark(cells: Iterable[Cell]) -> str | None:
    """Return the one mark that cells such as "12,50" prove."""
    proven = {mark for cell in cells if len(found := readings(cell)) == 1 for mark in found}
    return proven.pop() if len(proven) == 1 else None


def amount_in(cell: Cell, mark: str | None, currency: str | None) -> str | None:
    """Return a cell's amount, or None where it has no digit, as in "on request"."""
    if not any(map(str.isdigit, str(cell))):
        return None
    found = readings(cell)
    values = {found[mark]} if mark in found else set(found.values())
    if values and all(0 <= value < MAX_PRICE for value in values):
        value, *others = sorted(values)
        if others:
            raise CaesError(
                f"is {cell!r} {value} or {others[0]}? Say which mark is the decimal one, with --decimal"
            )
        rounded = round(value, decimals_of(currency))
        return f"{rounded if rounded == value else round(value, 4).normalize():f}"
    raise CaesError(f"{cell!r:.40} is no price")


def sign_of(cell: Cell) -> str | None:
    if isinstance(cell, Money):
        return cell.sign
    money = MONEY.fullmatch(str(cell))
    return (money["before"].strip() or money["after"]) if money else None
