"""Stored offers grouped into products, under the user's splits and joins."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import Connection, select

from caes_spiders.demo import is_sample
from caes_spiders.offers.comparison.members import Member
from caes_spiders.offers.matching import group_offers
from caes_spiders.offers.matching.offers import read_offer
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.schema.result import Attribute
from caes_spiders.store import tables as t
from caes_spiders.store.offers import read_offers
from caes_spiders.store.pages import page_attributes
from caes_spiders.store.rows import rows_among


def group_stored(connection: Connection, offers: Sequence[StoredOffer]) -> list[list[Member]]:
    """Return each product's offers. The invented sample shops never share a product with real ones."""
    own_pages = {offer["page_id"] for offer in offers if not offer["listed"]}
    by_page = page_attributes(connection, own_pages)
    pins, groups = pins_of(connection, offers), []
    for of_samples in (False, True):
        some = [offer for offer in offers if is_sample(offer["site"]) == of_samples]
        attributes: list[list[Attribute]] = [
            [] if offer["listed"] else by_page.get(offer["page_id"], []) for offer in some
        ]
        read = [read_offer({**offer, "attributes": own}) for offer, own in zip(some, attributes, strict=True)]
        members = [
            Member(offer, own, matched.name.traits, pins.get(offer["key"]))
            for offer, own, matched in zip(some, attributes, read, strict=True)
        ]
        matches = group_offers(read, [member.pin for member in members])
        groups += [[members[index] for index in group] for group in matches]
    return groups


def pins_of(connection: Connection, offers: Sequence[StoredOffer]) -> dict[str, str]:
    """Return the pins of these offers, by their keys."""
    counts = Counter(offer["product_key"] for offer in offers)
    rows = sorted(rows_among(connection, t.pins.c.product, counts), key=lambda row: row.id)
    by_key = {f"{row.product}-{row.part}": row.pin for row in rows}
    # A list's record has no variant or seller yet. Its pin passes to its product page's only offer.
    of_records = {row.product: row.pin for row in rows if not row.part and counts[row.product] == 1}
    pins = {
        offer["key"]: by_key.get(offer["key"]) or of_records.get(offer["product_key"]) for offer in offers
    }
    return {key: pin for key, pin in pins.items() if pin}


def with_joined(connection: Connection, offers: list[StoredOffer]) -> list[StoredOffer]:
    """Return the offers, and those that the user has joined to them."""
    pins = pins_of(connection, offers)
    if not (wanted := set(pins.values())):
        return offers
    products = select(t.pins.c.product).where(t.pins.c.pin.in_(wanted))
    others = read_offers(connection, [t.offers.c.product.in_(products)])
    joined = {key for key, pin in pins_of(connection, others).items() if pin in wanted} - pins.keys()
    return offers + [offer for offer in others if offer["key"] in joined]
