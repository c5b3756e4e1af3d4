"""A product's offers: their order, the cheapest, and the name that they share."""

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from caes_spiders.offers.matching.names import Traits
from caes_spiders.schema.comparison import ComparedOffer
from caes_spiders.schema.offer import Offer, PricePoint, StoredOffer
from caes_spiders.schema.result import Attribute

NOT_YET_IN_STOCK = ("PreOrder", "PreSale", "BackOrder")


class Member(NamedTuple):
    """One offer of a product."""

    offer: StoredOffer
    attributes: list[Attribute]
    traits: Traits
    pin: str | None


def name_of(members: list[Member]) -> str:
    """Return the plainest of the offers' names: a new one, in unaccented letters, and short."""

    def burden(member: Member) -> tuple[bool, bool, int, str]:
        name = member.offer["name"]
        return member.traits.condition not in (None, "new"), not name.isascii(), len(name), name

    return min(members, key=burden).offer["name"]


def in_order(members: list[Member]) -> list[Member]:
    """Return the offers by price within each currency, the commonest first, and the new before the others."""
    usual = Counter(member.offer["currency"] for member in members)

    def place(member: Member) -> tuple[bool, bool, int, str, Decimal, str]:
        offer, is_used = member.offer, member.traits.condition not in (None, "new")
        price, currency = offer["price"], offer["currency"]
        return price is None, is_used, -usual[currency], currency or "", Decimal(price or 0), offer["url"]

    return sorted(members, key=place)


def compared_offer(member: Member, history: list[PricePoint]) -> ComparedOffer:
    colour, carrier, condition = member.traits
    offer = member.offer | {"condition": condition}
    return ComparedOffer(**offer, colour=colour, carrier=carrier, cheapest=False, history=history)


def is_new_in_stock(offer: Offer) -> bool:
    """An offer that does not say otherwise counts as both."""
    is_in_stock = offer["availability"] != "OutOfStock" and offer["stock_status"] not in NOT_YET_IN_STOCK
    return is_in_stock and offer["condition"] in (None, "new")


def cheapest_of(offers: Iterable[ComparedOffer]) -> ComparedOffer | None:
    """Return the first confirmed, new offer in stock, of offers that are `in_order`."""
    priced = (offer for offer in offers if Decimal(offer["price"] or 0) and offer["verdict"] == "seen")
    return next(filter(is_new_in_stock, priced), None)


def first(values: Iterable[str | None]) -> str | None:
    return next(filter(None, values), None)
