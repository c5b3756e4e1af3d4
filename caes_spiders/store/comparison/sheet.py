"""A comparison as a spreadsheet: products down, and shops across."""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from caes_spiders.export.files import write_table
from caes_spiders.offers.comparison.members import (
    Member,
    cheapest_of,
    compared_offer,
    first,
    in_order,
    name_of,
)
from caes_spiders.schema.comparison import ComparedOffer

COLUMNS = ("product", "brand", "gtin", "cheapest", "currency", "cheapest_at")
Shop = tuple[str, str]
"""A site, and a currency that it asks for."""


def write_sheet(path: Path, products: Sequence[list[Member]]) -> None:
    """Write CSV or XLSX. Where there are several currencies, each shop's column names its own."""
    priced = [member.offer for members in products for member in members if member.offer["price"]]
    shops = {(offer["site"], offer["currency"] or "") for offer in priced}
    unpriced = {member.offer["site"] for members in products for member in members} - {
        site for site, _ in shops
    }
    columns = sorted(shops | {(site, "") for site in unpriced})
    is_plain = len({currency for _, currency in shops}) < 2
    headings = [site if is_plain or not currency else f"{site} ({currency})" for site, currency in columns]
    write_table(path, [*COLUMNS, *headings], (row_of(members, columns) for members in products))


def row_of(members: list[Member], shops: Sequence[Shop]) -> list[object]:
    offers = [compared_offer(member, []) for member in in_order(members)]
    best = cheapest_of(offers)
    return [
        name_of(members),
        first(offer["brand"] for offer in offers),
        first(offer["gtin"] for offer in offers),
        Decimal(best["price"] or 0) if best else None,
        (best or offers[0])["currency"],
        best["site"] if best else None,
        *(cell_of([offer for offer in offers if is_at(offer, shop)]) for shop in shops),
    ]


def is_at(offer: ComparedOffer, shop: Shop) -> bool:
    return offer["site"] == shop[0] and (not offer["price"] or (offer["currency"] or "") == shop[1])


def cell_of(offers: list[ComparedOffer]) -> Decimal | str | None:
    """Only the price of a new offer in stock is a number, so that a formula over a row is right."""
    if best := cheapest_of(offers):
        return Decimal(best["price"] or 0)
    if not offers:
        return None
    offer = offers[0]
    stock = "out of stock" if offer["availability"] == "OutOfStock" else "not in stock yet"
    reason = offer["condition"] if offer["condition"] not in (None, "new") else stock
    if Decimal(offer["price"] or 0):
        return f"{offer['price']} ({reason})"
    return stock if offer["availability"] == "OutOfStock" else "no price"
