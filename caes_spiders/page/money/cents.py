"""Cents that are set apart from their amount: 19<sup>99</sup>, 19€90, 19⁹⁹ and 19,-."""

import re
from functools import cache
from typing import NamedTuple

from caes_spiders.page.document import Page
from caes_spiders.page.money.element_names import is_named, is_named_price, names_around
from caes_spiders.page.money.joined_runs import JoinedRuns
from caes_spiders.text.money.currencies import currency_signs
from caes_spiders.text.money.signs import sign_after, sign_pattern

RAISED_TAGS = frozenset({"sup", "sub", "small"})
RAISED_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
NO_CENTS = re.compile(r"[.,]\s?[-–—=]+")
HAS_DECIMALS = re.compile(r"[.,٫]\d\d?$")


class Cents(NamedTuple):
    digits: str
    end: int
    sign: str | None = None
    """A sign between the amount and its cents."""


@cache
def cents_pattern() -> re.Pattern[str]:
    return re.compile(
        rf"\s*+(?P<sign>{sign_pattern()})?\s*+(?P<point>[.,])?\s*+"
        r"(?P<digits>\d\d|[⁰¹²³⁴-⁹]{2})(?![\d%]|[.,]\d)"
    )


def find_cents(runs: JoinedRuns, number: str, end: int, *, has_sign: bool) -> Cents | None:
    """Return the cents that follow a number, which ends at `end` and may have a sign before it."""
    if dash := NO_CENTS.match(runs.text, end):
        return Cents("", dash.end())
    found = cents_pattern().match(runs.text, end)
    if not found or HAS_DECIMALS.search(number) or (has_sign and found["sign"]):
        return None
    digits, sign = found["digits"], found["sign"]
    if sign and currency_signs()[sign].doubtful:
        return None
    is_tight = found[0] == f"{sign}{digits}" and runs.run_at(end - 1) == runs.run_at(found.end() - 1)
    if not digits.isdecimal() or is_tight or stands_as_cents(runs, found):
        return Cents(digits.translate(RAISED_DIGITS), found.end(), sign)
    return None


def stands_as_cents(runs: JoinedRuns, found: re.Match[str]) -> bool:
    """Tell whether two digits have an element to themselves, which its tag, its name or a point marks."""
    begin, end = runs.limits_at(found.start("digits"))
    # Between two signs, as in "19 € 25 €", the digits are a price of their own.
    closing = None if found["sign"] else sign_after(runs.text, found.end())
    if begin < found.start() or runs.text[closing.end() if closing else found.end() : end].strip(
        " *\n\t\xa0"
    ):
        return False
    run = runs.run_at(begin)
    if found["point"] or is_raised(runs.page, run):
        return True
    if found["sign"] and (sign_after(runs.text, found.end()) or runs.run_at(found.start("sign")) == run):
        return False
    return is_named_price(runs.page, run) or ends_split_amount(runs.page, run)


def ends_split_amount(page: Page, run: int) -> bool:
    """Tell whether a text run is the last of three like elements in a row, after a sign and a number."""
    outline = page.outline
    nodes = outline.run_nodes[max(run - 2, 0) : run + 1]
    is_row = (
        nodes == list(range(nodes[0], nodes[0] + 3)) and len({outline.parents[one] for one in nodes}) == 1
    )
    is_one_line = is_row and page.run_blocks[run - 2] == page.run_blocks[run]
    return is_one_line and outline.runs[run - 2].strip() in currency_signs()


def is_raised(page: Page, run: int) -> bool:
    """Tell whether a text run's own element is one for cents, by its tag or its name."""
    tag = page.outline.tags[page.outline.run_nodes[run]]
    return tag in RAISED_TAGS or is_named(names_around(page, run, 1)[0], "cents")
