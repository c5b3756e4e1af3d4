"""A product's offers: their prices like with like, their order, and the name that they share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from caes_spiders.offers.comparison.packs import pack_ratio, units_in
from caes_spiders.offers.matching.offer_fields import Offer as ReadOffer
from caes_spiders.offers.matching.offer_fields import read_offer
from caes_spiders.offers.rates import Rates
from caes_spiders.schema.comparison import ComparedOffer
from caes_spiders.schema.offer import Offer, StoredOffer
from caes_spiders.schema.result import Attribute
from caes_spiders.text.money.currencies import decimals_of

NOT_YET_IN_STOCK = ("PreOrder", "PreSale", "BackOrder")


class Member(NamedTuple):
    """One offer of a product."""

    offer: StoredOffer
    attributes: list[Attribute]
    read: ReadOffer
    """The offer as the matcher reads it."""
    pin: str | None


def plainest(members: Sequence[Member]) -> Member:
    """Return the offer that names the product best: a new one, in unaccented letters, and short."""

    def burden(member: Member) -> tuple[bool, bool, int, str]:
        name = member.offer["name"]
        return member.read.name.traits.condition not in (None, "new"), not name.isascii(), len(name), name

    return min(members, key=burden)


def with_condition(offer: StoredOffer) -> StoredOffer:
    """Return the offer with the condition that its name gives, as in "Kettle (refurbished)"."""
    return offer | {"condition": read_offer(offer).name.traits.condition}


def reason_against(offer: StoredOffer) -> str | None:
    """Return why an offer cannot be the cheapest. One that does not say otherwise is new and in stock."""
    reasons = {
        "not confirmed": offer["verdict"] == "unknown",
        offer["condition"] or "": offer["condition"] not in (None, "new"),
        "out of stock": offer["availability"] == "OutOfStock",
        "not in stock yet": offer["stock_status"] in NOT_YET_IN_STOCK,
        "no price": not Decimal(offer["price"] or 0),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def delivered_price(offer: Offer, currency: str | None, rates: Rates) -> Decimal | None:
    """Return an offer's price in a currency, with its shipping where that is known."""
    price = Decimal(offer["price"] or 0)
    return (
        rates.convert(price + Decimal(offer["shipping"] or 0), offer["currency"], currency) if price else None
    )


def smallest_coin(currency: str | None) -> Decimal:
    return Decimal(10) ** -decimals_of(currency)


def compared_offers(members: Sequence[Member], rates: Rates) -> list[ComparedOffer]:
    """Return the offers by what they cost in their commonest currency, the new before the others."""
    counts = Counter(member.offer["currency"] for member in members if member.offer["currency"])
    currency = max(
        sorted(counts, key=str), key=lambda one: (counts[one], bool(rates.per_euro(one))), default=None
    )
    named = plainest(members)
    offers = sorted((compared_offer(member, named, currency, rates) for member in members), key=place_of)
    if offers[1:] and (best := cheapest_of(offers)):
        best["cheapest"] = True
    return offers


def compared_offer(member: Member, named: Member, currency: str | None, rates: Rates) -> ComparedOffer:
    offer, name = member.offer, member.read.name
    price, units = delivered_price(offer, currency, rates), units_in(name)
    # Only the user joins packs of different sizes into one product.
    ratio = pack_ratio(named.read.name, name) if member.pin else 1

    def per(amount: float) -> str | None:
        return str((price / Decimal(str(amount))).quantize(smallest_coin(currency))) if price else None

    return ComparedOffer(
        **offer | {"condition": name.traits.condition},
        colour=name.traits.colour,
        carrier=name.traits.carrier,
        cheapest=False,
        history=[],
        compared_price=per(ratio),
        compared_currency=currency,
        rate_date=rates.day_of(offer["currency"], currency),
        unit_price=per(units[0]) if units else None,
        unit=units[1] if units else None,
    )


def place_of(offer: ComparedOffer) -> tuple[bool, bool, bool, Decimal, str]:
    price, is_used = offer["compared_price"], offer["condition"] not in (None, "new")
    return not offer["price"], is_used, not price, Decimal(price or offer["price"] or 0), offer["url"]


def cheapest_of(offers: Iterable[ComparedOffer]) -> ComparedOffer | None:
    """Return the first offer that counts, of offers in their order."""
    return next((offer for offer in offers if offer["compared_price"] and not reason_against(offer)), None)


def first(values: Iterable[str | None]) -> str | None:
    return next(filter(None, values), None)
