"""How an item's price stands against its rivals', like with like."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from itertools import groupby
from typing import NamedTuple

from caes_spiders.offers.comparison.members import delivered_price, reason_against, smallest_coin
from caes_spiders.offers.rates import Rates
from caes_spiders.schema.catalogue import Item, ReportRow, Rival
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.offer import Offer, StoredOffer

OWN = ""
AMOUNT = re.compile(r"(\d{1,9}(?:[.,]\d{1,4})?) ?(%?)")


class Step(NamedTuple):
    """A price from one moment on. `None` is no price at which it could be bought."""

    since: str
    seller: str
    """An offer's key, or `OWN`."""
    price: Decimal | None


@dataclass(frozen=True)
class PriceRule:
    """How to suggest a price. Each part is an amount such as "0.10", or a share such as "2%"."""

    undercut_by: str = "0"
    margin: str = "5%"

    def __post_init__(self) -> None:
        for part in (self.undercut_by, self.margin):
            part_of(Decimal(1), part)

    def suggest(self, item: Item, cheapest: Decimal) -> Decimal:
        """Return the cheapest rival's price or a little less, but never under the cost with its margin."""
        cent, cost = smallest_coin(item.currency), Decimal(item.cost or 0)
        lowest = (cost + part_of(cost, self.margin)).quantize(cent, ROUND_CEILING) if cost else cent
        return max((cheapest - part_of(cheapest, self.undercut_by)).quantize(cent, ROUND_FLOOR), lowest)


def part_of(whole: Decimal, typed: str) -> Decimal:
    if not (part := AMOUNT.fullmatch(typed.strip())):
        raise CaesError(f"{typed[:40]!r} is neither an amount, such as 0.10, nor a share, such as 2%.")
    number = Decimal(part[1].replace(",", "."))
    return whole * number / 100 if part[2] else number


def compared_price(item: Item, offer: Offer, pack_ratio: float, rates: Rates) -> Decimal | None:
    """Return the price at which the item would cost a buyer the same as the offer does."""
    if not (delivered := delivered_price(offer, item.currency, rates)):
        return None
    # The user's own shipping counts only against a rival's that is known.
    own_shipping = Decimal(item.shipping or 0) if offer["shipping"] is not None else 0
    return (delivered / Decimal(str(pack_ratio)) - own_shipping).quantize(smallest_coin(item.currency))


def as_rival(item: Item, offer: StoredOffer, matched_by: str, pack_ratio: float, rates: Rates) -> Rival:
    price = compared_price(item, offer, pack_ratio, rates)
    return Rival(
        **offer,
        compared_price=None if price is None else str(price),
        pack_ratio=round(pack_ratio, 4),
        rate_date=rates.day_of(offer["currency"], item.currency),
        excluded=reason_against(offer) or (f"no rate for {offer['currency']}" if price is None else None),
        matched_by=matched_by,
    )


def report_row(item: Item, rivals: Iterable[Rival], rule: PriceRule) -> ReportRow:
    """Return the row as today's offers give it. Its history and its doubts are the caller's to add."""
    ordered = sorted(rivals, key=lambda one: (bool(one["excluded"]), price_of(one), one["site"], one["url"]))
    counted, price = [rival for rival in ordered if not rival["excluded"]], Decimal(item.price)
    best = price_of(counted[0]) if counted else None
    cheaper = {(rival["site"], rival["seller"]) for rival in counted if price_of(rival) < price}
    return ReportRow(
        sku=item.sku,
        name=item.name,
        price=item.price,
        currency=item.currency,
        rivals=ordered,
        cheapest_site=counted[0]["site"] if counted else None,
        cheapest_price=None if best is None else str(best),
        gap=None if best is None else str(price - best),
        gap_percent=round(float(100 * (price - best) / best), 2) if best else None,
        rank=len(cheaper) + 1 if counted else None,
        undercut_since=None,
        cost=item.cost,
        suggested_price=None if best is None else str(rule.suggest(item, best)),
        doubtful=0,
        key=item.key,
    )


def price_of(rival: Rival) -> Decimal:
    return Decimal(rival["compared_price"] or 0)


def is_cheaper(rival: Rival, report: ReportRow) -> bool:
    return not rival["excluded"] and price_of(rival) < Decimal(report["price"])


def undercut_since(steps: Sequence[Step]) -> str | None:
    """Return since when some rival has been cheaper without a break. The user's first price always held."""
    in_order = sorted(steps, key=lambda step: step.since)
    prices = {OWN: next(step.price for step in in_order if step.seller == OWN)}
    since = None
    for moment, changes in groupby(in_order, lambda step: step.since):
        prices |= {step.seller: step.price for step in changes}
        is_undercut = any(price is not None and price < (prices[OWN] or 0) for price in prices.values())
        since = (since or moment) if is_undercut else None
    return since
