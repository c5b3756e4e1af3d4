"""The product's variants, each with all that the page's sources say of it."""

from collections.abc import Mapping
from dataclasses import fields, replace
from decimal import Decimal

from w3lib.url import add_or_replace_parameters

from caes_spiders.fields.pricing import Pricing
from caes_spiders.fields.product.variant_options import Options
from caes_spiders.fields.stated import Offer
from caes_spiders.fields.stated.shown_offer import Selection, keys_of
from caes_spiders.page import Page
from caes_spiders.schema.blank import blank
from caes_spiders.schema.result import Variant


def find_variants(pricing: Pricing, name: str) -> list[Variant]:
    """Return the variants that the page states or, failing those, the ones that its controls offer."""
    stated, page, shown = pricing.stated, pricing.stated.page, shown_variants(pricing)
    corrections = {one.field: one.value for one in pricing.scorer.taught}
    lists = [offers for statement in stated.statements if len(offers := distinct(statement.offers)) > 1]
    if not (lists := lists or ([shown] if shown else [])):
        return []
    fullest = max(lists, key=lambda offers: (any(offer.price for offer in offers), len(offers)))
    others = [index_of(offers) for offers in lists if offers is not fullest]
    merged = [replace(offer) for offer in fullest]
    for offer in merged:
        for index in others:
            for same in [index[key] for key in keys_of(offer) if key in index][:1]:
                fill(offer, same)
    Options(page).fill(merged)
    for offer in merged:
        controls = (one for one in shown if set(one.options.values()) == set(offer.options.values()))
        offer.stock_status = offer.stock_status or next((one.stock_status for one in controls), None)
    if corrections:
        correct(merged, Selection(page), corrections)
    return [as_variant(page, offer, name, pricing.currency.value) for offer in merged]


def shown_variants(pricing: Pricing) -> list[Offer]:
    """Return an offer for each choice of the option that tells most. The others stay as chosen."""
    options = [option for option in pricing.options if not option.has_own_pages]
    if not options:
        return []
    main = max(
        options,
        key=lambda option: (any(one.price or one.is_gone for one in option.choices), option.name == "size"),
    )
    fixed = {
        option.name: one.value
        for option in options
        if option is not main
        for one in option.choices
        if one.is_chosen
    }
    price, stock = pricing.price.value, pricing.availability.value
    # Where every control is disabled, they tell nothing that the product's own stock does not.
    tells_stock = len({one.is_gone for one in main.choices}) > 1
    extra = sum(Decimal(one.price or 0) for one in main.choices if one.is_chosen and one.is_surcharge)
    offers = []
    for choice in main.choices:
        own = choice.price or price
        if price and (choice.is_surcharge or (extra and not choice.price)):
            own = f"{Decimal(price) - extra + Decimal(choice.price or 0):f}"
        offers.append(
            Offer(
                options={**fixed, main.name: choice.value},
                is_default=choice.is_chosen,
                price=own if price or not choice.is_surcharge else None,
                regular_price=pricing.regular_price.value if own == price else None,
                stock_status=("OutOfStock" if choice.is_gone else "InStock") if tells_stock else stock,
            )
        )
    return offers


def correct(offers: list[Offer], selection: Selection, corrections: Mapping[str, str]) -> None:
    """Give the user's values to the variant on show, and to those of which the page says the same."""
    shown = selection.linked(offers) or selection.preset(offers)
    priced = at_shown_price(offers, shown, corrections.get("price"))
    stock = corrections.get("availability")
    # With no variant on show, "in stock" says only that some variant is.
    is_true_already = stock == "InStock" and any(offer.availability == stock for offer in offers)
    reached = {
        "price": priced,
        "regular_price": priced,
        "currency": offers,
        "availability": shown or ([] if is_true_already else offers),
        **dict.fromkeys(("sku", "gtin"), shown if len(shown) == 1 else []),
    }
    for field in reached.keys() & corrections.keys():
        for offer in reached[field]:
            setattr(offer, "stock_status" if field == "availability" else field, corrections[field])


def at_shown_price(offers: list[Offer], shown: list[Offer], corrected: str | None) -> list[Offer]:
    """Return the variants that the page's price is for. Where it chooses none, that is a "from" price."""
    prices = [Decimal(offer.price) for offer in shown or offers if offer.price]
    price = Decimal(corrected) if corrected and Decimal(corrected) in prices else min(prices, default=None)
    return [offer for offer in offers if offer in shown or (offer.price and Decimal(offer.price) == price)]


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
    has_own_url = page.known_url and offer.choices and all(offer.choices.values())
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
        or (add_or_replace_parameters(page.known_url or "", offer.choices) if has_own_url else None),
    }
