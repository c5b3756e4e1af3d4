"""Splitting and joining products. A pin stays with an offer's identity, and so holds in later runs."""

from collections.abc import Iterable, Iterator, Sequence
from uuid import uuid4

from sqlalchemy import Connection, delete, select, update

from caes_spiders.offers.comparison.members import Member
from caes_spiders.schema.errors import CaesError, NotStoredError
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import add, rows_among
from caes_spiders.store.comparison.groups import dissolve
from caes_spiders.store.comparison.members import group_members, pins_of
from caes_spiders.store.identities import products_at
from caes_spiders.store.offers import read_offers
from caes_spiders.text.urls import absolute_url, page_key


def split(connection: Connection, names: Sequence[str]) -> list[StoredOffer]:
    """Take these offers out of their products, into one of their own. Return them.

    Where they are all of a product's offers, each becomes a product of its own.
    """
    offers = named_offers(connection, names)
    keys, shared = {offer["key"] for offer in offers}, uuid4().hex
    for product in products_with(connection, offers):
        rest = [member for member in product if member.offer["key"] not in keys]
        pin(connection, (member.offer for member in rest), next(pins_in(rest), uuid4().hex))
        for member in (one for one in product if one.offer["key"] in keys):
            pin(connection, [member.offer], shared if rest else uuid4().hex)
    return offers


def join(connection: Connection, names: Sequence[str]) -> list[StoredOffer]:
    """Make one product of the products that these offers are in. Return all its offers."""
    offers = named_offers(connection, names)
    if len(offers) < 2:
        raise CaesError("Give an offer of each of two or more products to join.")
    members = [member for product in products_with(connection, offers) for member in product]
    shared = uuid4().hex
    # Also the offers that are gone for now, in case they come back.
    connection.execute(update(t.pins).where(t.pins.c.pin.in_(set(pins_in(members)))).values(pin=shared))
    pin(connection, joined := [member.offer for member in members], shared)
    return joined


def rematch(connection: Connection, names: Sequence[str]) -> list[StoredOffer]:
    """Forget the splits and joins of these offers' products. Return the offers."""
    offers = named_offers(connection, names)
    dissolve(connection, groups_with(connection, offers))
    connection.execute(delete(t.pins).where(t.pins.c.pin.in_(pins_of(connection, offers).values())))
    return offers


def pins_in(members: Iterable[Member]) -> Iterator[str]:
    return (member.pin for member in members if member.pin)


def pin(connection: Connection, offers: Iterable[StoredOffer], value: str) -> None:
    for offer in offers:
        product, _, part = offer["key"].partition("-")
        parts = [part, ""] if offer["listed"] else [part]
        connection.execute(delete(t.pins).where(t.pins.c.product == product, t.pins.c.part.in_([part, ""])))
        add(connection, t.pins, [{"product": product, "part": one, "pin": value} for one in parts])


def named_offers(connection: Connection, names: Sequence[str]) -> list[StoredOffer]:
    """Return the offers with these keys or URLs. A URL may stand for several variants."""
    if not names:
        raise CaesError("Give at least one offer.")
    return list({offer["key"]: offer for name in names for offer in offers_named(connection, name)}.values())


def offers_named(connection: Connection, name: str) -> list[StoredOffer]:
    if "/" not in name:
        offers = read_offers(connection, [t.offers.c.product == name.partition("-")[0]])
        found = [offer for offer in offers if offer["key"] == name]
    else:
        url = absolute_url(None, name if "//" in name else f"//{name}") or "https://unknown/"
        own_page = select(t.pages.c.id).where(t.pages.c.key == page_key(url))
        shown = t.offers.c.page_id.in_(own_page) & ~t.offers.c.listed
        offers = read_offers(connection, [shown | t.offers.c.product.in_(products_at(connection, [url]))])
        found = [offer for offer in offers if page_key(offer["url"]) == page_key(url)] or offers
    if not found:
        raise NotStoredError(f"No stored offer is {name[:200]!r}. Give a URL or a key from `caes compare`.")
    return found


def groups_with(connection: Connection, offers: list[StoredOffer]) -> set[int]:
    rows = rows_among(connection, t.members.c.key, [offer["key"] for offer in offers])
    return {row.group_id for row in rows if row.group_id}


def products_with(connection: Connection, offers: list[StoredOffer]) -> list[list[Member]]:
    """Return the products that these offers are in, and leave their offers to be matched again."""
    members = group_members(connection, groups := groups_with(connection, offers))
    dissolve(connection, groups)
    return list(members.values())
