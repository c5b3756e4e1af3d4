"""The product's variants, each with all that the page's sources say of it."""

from dataclasses import fields, replace
from functools import cached_property

from w3lib.url import add_or_replace_parameters

from caes_spiders.extractors.product.stated import Offer, Stated
from caes_spiders.extractors.product.stated.selection import address_parts
from caes_spiders.page import Page
from caes_spiders.schema.blank import blank
from caes_spiders.schema.result import Variant

MAX_CONTROLS, MAX_LABEL_LENGTH = 500, 60


def find_variants(page: Page, stated: Stated, name: str, currency: str | None) -> list[Variant]:
    lists = [offers for statement in stated.statements if len(offers := distinct(statement.offers)) > 1]
    if not lists:
        return []
    fullest = max(lists, key=lambda offers: (any(offer.price for offer in offers), len(offers)))
    others = [index_of(offers) for offers in lists if offers is not fullest]
    controls = Controls(page)
    variants = []
    for offer in fullest:
        merged = replace(offer)
        for index in others:
            for same in [index[key] for key in keys_of(offer) if key in index][:1]:
                fill(merged, same)
        merged.options = merged.options or controls.options_of(merged)
        variants.append(as_variant(page, merged, name, currency))
    return variants


def distinct(offers: list[Offer]) -> list[Offer]:
    """Return an offer for each variant. Those that differ only in seller or condition are not variants."""
    found: dict[object, Offer] = {}
    for offer in sorted(offers, key=lambda offer: offer.is_used):
        identity = (offer.sku, offer.gtin, offer.id, offer.name, None if offer.seller else offer.url)
        found.setdefault((*identity, *offer.options.items()), offer)
    has_new = any(not offer.is_used for offer in offers)
    return [offer for offer in found.values() if not (offer.is_used and has_new)]


def keys_of(offer: Offer) -> list[str]:
    """Return what may identify a variant in another source, surest first."""
    parameters = sorted(value for _, value in address_parts(offer.url or "")[1])
    return [key.lower() for key in (offer.id, *parameters, offer.sku, offer.gtin) if key]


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


class Controls:
    """The menu entries and radio buttons that choose a variant by its code."""

    def __init__(self, page: Page) -> None:
        self.page = page

    def options_of(self, offer: Offer) -> dict[str, str]:
        return next((self.by_value[key] for key in keys_of(offer) if key in self.by_value), {})

    @cached_property
    def by_value(self) -> dict[str, dict[str, str]]:
        labels = {label.get("for"): label.text for label in self.page.select("label[for]")[:MAX_CONTROLS]}
        found = {}
        for menu in self.page.select("select")[:MAX_CONTROLS]:
            name = option_name(labels.get(menu.get("id")) or menu.get("aria-label") or menu.get("name"))
            for entry in menu.select("option")[:MAX_CONTROLS]:
                found[entry.get("value").lower()] = {name: option_value(entry.text)}
        for radio in self.page.select("input[type=radio]")[:MAX_CONTROLS]:
            text = labels.get(radio.get("id")) or radio.get("value")
            for code in (radio.get("value"), radio.get("data-variant-id"), radio.get("data-sku")):
                found[code.lower()] = {option_name(radio.get("name")): option_value(text)}
        return {code: option for code, option in found.items() if code and all(option.values())}


def option_name(text: str) -> str:
    name = " ".join(text[:200].split()).partition(":")[0].lower()[:MAX_LABEL_LENGTH]
    return "variant" if name in ("", "id") else name


def option_value(text: str) -> str:
    """Return an entry without the price or the stock that follows a dash."""
    return " ".join(text[:400].split()).partition(" - ")[0][:MAX_LABEL_LENGTH]


def as_variant(page: Page, offer: Offer, product_name: str, currency: str | None) -> Variant:
    is_reduced = offer.price and offer.regular_price and float(offer.regular_price) > float(offer.price)
    values = " / ".join(offer.options.values())
    own_name = offer.name if offer.name != product_name else None
    is_addressable = page.address and offer.choices and all(offer.choices.values())
    return {
        **blank(Variant),
        "name": own_name or values or offer.name,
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
