"""Stored offers as the members of products."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import Connection

from caes_spiders.offers.comparison.members import Member
from caes_spiders.offers.matching.offer_fields import read_offer
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import in_batches, rows_among
from caes_spiders.store.offers import read_offers
from caes_spiders.store.pages import page_attributes


def offers_of(connection: Connection, products: Collection[str]) -> list[StoredOffer]:
    """Return today's offers of these shops' products."""
    return [
        offer
        for some in in_batches(products)
        for offer in read_offers(connection, [t.offers.c.product.in_(some)])
    ]


def offers_at(connection: Connection, keys: Collection[str]) -> dict[str, StoredOffer]:
    """Return those of today's offers that have these keys."""
    wanted = set(keys)
    offers = offers_of(connection, sorted({key.partition("-")[0] for key in wanted}))
    return {offer["key"]: offer for offer in offers if offer["key"] in wanted}


def as_members(connection: Connection, offers: Sequence[StoredOffer]) -> list[Member]:
    by_page = page_attributes(connection, {offer["page_id"] for offer in offers if not offer["listed"]})
    pins, members = pins_of(connection, offers), []
    for offer in offers:
        attributes = [] if offer["listed"] else by_page.get(offer["page_id"], [])
        members.append(
            Member(offer, attributes, read_offer({**offer, "attributes": attributes}), pins.get(offer["key"]))
        )
    return members


def group_members(connection: Connection, groups: Collection[int]) -> dict[int, list[Member]]:
    group_of = {row.key: row.group_id for row in rows_among(connection, t.members.c.group_id, groups)}
    by_group = defaultdict(list)
    for member in as_members(connection, list(offers_at(connection, group_of).values())):
        by_group[group_of[member.offer["key"]]].append(member)
    return dict(by_group)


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
