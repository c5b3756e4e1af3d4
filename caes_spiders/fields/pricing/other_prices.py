"""The product's prices on other terms than the usual ones."""

import re
from decimal import Decimal

from caes_spiders.fields.pricing.shown_prices import ShownPrices
from caes_spiders.fields.stated import Chosen, Stated
from caes_spiders.schema.result import OtherPrice
from caes_spiders.text.money.kinds import KINDS
from caes_spiders.text.quantities import read_quantities
from caes_spiders.text.wording import Wording, plain_form

OTHER_KINDS = frozenset(KINDS) - {"delivery", "saving", "other"}
# They stand within this many blocks of the price.
OTHER_REACH, MAX_OTHER_PRICES = 16, 20
MULTIPACK = re.compile(r"\d ?[x×*] ?\d|[a-z] ?[x×] ?\d", re.IGNORECASE)
CONTAINERS = Wording("product", ("container",))
UNITS = {"mass": "per kg", "volume": "per l"}
# In grams or millilitres. A smaller "8G" is memory, and what is larger is seldom sold by its contents.
SMALLEST_PACK, LARGEST_PACK = 25, 30_000
# A name with one of these is a device's, whose weight or volume only describes it.
DEVICE_DIMENSIONS = frozenset({"power", "voltage", "charge", "storage", "memory", "length"})


def other_prices(
    price: str | None, prices: ShownPrices, chosen: list[Chosen], stated: Stated
) -> list[OtherPrice]:
    """Return the product's prices on other terms, such as those for members or by the litre."""
    found = [
        other
        for one in chosen
        for offer in (*one.offers, one.statement.whole)
        for other in offer.other_prices
    ]
    for _, offers, _ in stated.selected:
        for offer in offers:
            if offer.is_used and offer.price:
                found.append(OtherPrice(kind="used", price=offer.price, label=offer.condition))
            if not offer.price:
                found += offer.other_prices
    places = [one.block for one in prices.of_value(price)] if price else []
    for shown in prices.all:
        is_near = any(
            abs(shown.block - block) <= OTHER_REACH for block in places[:2] or [prices.focus.headline]
        )
        has_lapsed = shown.is_former and shown.price.kind != "lowest_30_days"
        if shown.price.kind in OTHER_KINDS and is_near and not (shown.is_others or has_lapsed):
            label = shown.price.label.strip(" :") or None
            amount = shown.price.amount
            # In "Save $5 with coupon", the amount is what the coupon takes off.
            if shown.price.kind == "coupon" and price and 2 * shown.value < Decimal(price):
                amount = f"{Decimal(price) - shown.value:f}"
            found.append(OtherPrice(kind=str(shown.price.kind), price=amount, label=label))
    if price and all(other["kind"] != "unit" for other in found):
        found += unit_price(prices.focus.name, price)
    distinct: dict[tuple[str, Decimal], OtherPrice] = {}
    for other in found:
        if other["kind"] == "unit" or Decimal(other["price"]) != Decimal(price or 0):
            first = distinct.setdefault((other["kind"], Decimal(other["price"])), other.copy())
            first["label"] = first["label"] or other["label"]
    return list(distinct.values())[:MAX_OTHER_PRICES]


def unit_price(name: str, price: str) -> list[OtherPrice]:
    """Return the price by the kilogram or the litre, where the name gives one size such as "6 x 330 ml"."""
    stated = read_quantities(name.lower())[0]
    sizes = [(unit, float(size)) for dimension, unit in UNITS.items() for size in stated.get(dimension, ())]
    counts = stated.get("count", (1.0,))
    if len(sizes) != 1 or len(counts) > 1 or not DEVICE_DIMENSIONS.isdisjoint(stated):
        return []
    (unit, size), count = sizes[0], float(counts[0])
    # "6 x 330 ml" gives the size of each, where "100 tea bags, 250 g" may give that of all.
    is_unclear = count > 1 and not MULTIPACK.search(name)
    if (
        is_unclear
        or not SMALLEST_PACK <= size * count <= LARGEST_PACK
        or CONTAINERS.lists_in(plain_form(name))
    ):
        return []
    return [
        OtherPrice(kind="unit", price=f"{Decimal(price) * 1000 / Decimal(str(size * count)):.2f}", label=unit)
    ]
