"""The product's variants, each with all that the page's sources say of it."""

from dataclasses import fields, replace

from w3lib.url import add_or_replace_parameters

from caes_spiders.extractors.product.options import Options
from caes_spiders.extractors.product.stated import Offer, Stated
from caes_spiders.extractors.product.stated.selection import keys_of
from caes_spiders.page import Page
from caes_spiders.schema.blank import blank
from caes_spiders.schema.result import Variant


def find_variants(page: Page, stated: Stated, name: str, currency: str | None) -> list[Variant]:
    lists = [offers for statement in stated.statements if len(offers := distinct(statement.offers)) > 1]
    if not lists:
        return []
    fullest = max(lists, key=lambda offers: (any(offer.price for offer in offers), len(offers)))
    others = [index_of(offers) for offers in lists if offers is not fullest]
    merged = [replace(offer) for offer in fullest]
    for offer in merged:
        for index in others:
            for same in [index[key] for key in keys_of(offer) if key in index][:1]:
                fill(offer, same)
    Options(page).fill(merged)
    return [as_variant(page, offer, name, currency) for offer in merged]


def distinct(offers: list[Offer]) -> list[Offer]:
    """Return an offer for each variant. Those that differ only in seller or condition are not variants."""
    found: dict[object, Offer] = {}
    for offer in sorted(offers, key=lambda offer: offer.is_used):
        identity = (offer.sku, offer.gtin, offer.id, offer.name, None if offer.seller else offer.url)
        found.setdefault((*identity, *offer.options.items()), offer)
    has_new = any(not offer.is_used for offer in offers)
    return [offer for offer in found.values() if not (offer.is_used and has_new)]


def index_of(offers: list[Offer]) -> dict[str, Offer]:
    """Return the offers by each key that only one of them has."""
    holders: dict[str, set[Offer]] = {}
    for offer in offers:
        for key in keys_of(offer):
            holders.setdefault(key, set()).add(offer)
    return {key: found.pop() for key, found in holders.items() if len(found) == 1}


def fill(offer: Offer, other: Offer) -> None:
    for field in fields(Offer):
        setattr(offer, field.name, getattr(offer, field.name) or getattr(other, field.name))


def as_variant(page: Page, offer: Offer, product_name: str, currency: str | None) -> Variant:
    is_reduced = offer.price and offer.regular_price and float(offer.regular_price) > float(offer.price)
    values = " / ".join(offer.options.values())
    own_name = offer.name if offer.name != product_name else None
    is_addressable = page.address and offer.choices and all(offer.choices.values())
    return {
        **blank(Variant),
        "name": own_name or values or offer.name or offer.sku,
        "price": offer.price,
        "regular_price": offer.regular_price if is_reduced else None,
        "currency": offer.currency or (currency if offer.price else None),
        "availability": offer.availability,
        "sku": offer.sku,
        "gtin": offer.gtin,
        "options": offer.options,
        "url": offer.url
        or (add_or_replace_parameters(page.address or "", offer.choices) if is_addressable else None),
    }
