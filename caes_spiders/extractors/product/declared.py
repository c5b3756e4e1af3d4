"""The main product as the page's markup describes it."""

import re
from decimal import Decimal

from rapidfuzz.fuzz import token_set_ratio
from rapidfuzz.utils import default_process

from caes_spiders.page import Page
from caes_spiders.page.declared import Declared, Thing, local_name, number_at, text_at
from caes_spiders.page.gtin import valid_gtin
from caes_spiders.page.money import page_currency, stated_amount
from caes_spiders.schema.blank import blank
from caes_spiders.schema.result import Product, Variant

PRODUCT_TYPES = (
    "ProductGroup",
    "Product",
    "product",
    "IndividualProduct",
    "ProductModel",
    "Book",
    "Car",
    "Vehicle",
)
OTHER_PRODUCTS = (
    "hasVariant",
    "isRelatedTo",
    "isSimilarTo",
    "isAccessoryOrSparePartFor",
    "item",
    "itemListElement",
)
GTIN_NAMES = ("gtin13", "gtin", "gtin12", "gtin14", "gtin8", "isbn", "ean")
IN_STOCK = re.compile(
    r"in.?stock|limited|online.?only|store.?only|pre.?(?:order|sale)|back.?order|^available", re.IGNORECASE
)
OUT_OF_STOCK = re.compile(r"out.?of.?stock|sold.?out|discontinued|^oos$|unavailable", re.IGNORECASE)
FORMER_PRICE = re.compile(r"ListPrice|Strikethrough|MSRP|SRP")
NO_VALUE = frozenset({"null", "none", "undefined", "n/a", "na", "-", "0"})
# Of several products, the page's own has a name at least this like the title, out of 100.
LIKE_TITLE = 70
MAX_VARIANTS = 200


def declared_product(page: Page, title: str | None) -> Product:
    """Return what JSON-LD, microdata, RDFa and Open Graph say; where they differ, in that order."""
    markup = page.markup
    item: Thing = {}
    for other in main_items(markup, title or ""):
        item = other | {name: value for name, value in item.items() if value}
    offers = offers_of(markup, item) or [
        part for part in markup.of_type("Offer")[:2] if len(markup.of_type("Offer")) == 1
    ]
    members = markup.parts(item, "hasVariant")[:MAX_VARIANTS]
    pairs = [(member, offer) for member in members for offer in offers_of(markup, member)[:1] or [{}]]
    choices = pairs or [({}, offer) for offer in offers[:MAX_VARIANTS]]
    variants = [as_variant(page, member, offer) for member, offer in choices]
    chosen = chosen_variant(page, choices, variants) or as_variant(page, {}, item)
    own = as_variant(page, item, offers[0] if offers else item)
    meta = {name.removeprefix("product:").removeprefix("og:"): value for name, value in markup.meta.items()}
    rating = next(iter(markup.parts(item, "aggregateRating")), {})
    count = number_at(rating, "reviewCount", "ratingCount")
    stock = {variant["availability"] for variant in (*variants, own)} - {None}
    return {
        **blank(Product),
        "name": text_at(item, "name"),
        "brand": value_at(next(iter(markup.parts(item, "brand")), {}), "name")
        or value_at(item, "brand", "manufacturer")
        or value_at(meta, "brand"),
        "price": chosen["price"]
        or own["price"]
        or stated_amount(text_at(meta, "sale_price:amount", "price:amount")),
        "regular_price": former_price(markup, offers)
        or stated_amount(text_at(meta, "original_price:amount", "price:standard_amount")),
        "currency": chosen["currency"]
        or own["currency"]
        or page_currency(page, text_at(meta, "price:currency", "pricecurrency")),
        "availability": min(map(str, stock)) if stock else availability(text_at(meta, "availability")),
        "sku": value_at(item, "sku")
        or chosen["sku"]
        or value_at(item, "productID", "productId")
        or value_at(meta, "retailer_item_id", "sku"),
        "mpn": value_at(item, "mpn") or value_at(meta, "mfr_part_no"),
        "gtin": own["gtin"] or chosen["gtin"] or valid_gtin(text_at(meta, "ean", "upc", "isbn")),
        "rating": number_at(rating, "ratingValue") or None,
        "review_count": None if count is None else int(count),
        "image": page.absolute(image_of(item) or meta.get("image")),
        "variants": variants if len(variants) > 1 and any(v["name"] or v["sku"] for v in variants) else [],
    }


def main_items(markup: Declared, title: str) -> list[Thing]:
    """Return the items that describe the page's own product, which may be in several syntaxes."""
    others = {
        id(part)
        for item in markup.items
        for name in OTHER_PRODUCTS
        if name in item
        for part in markup.parts(item, name)
    }
    items = [item for item in markup.of_type(*PRODUCT_TYPES) if id(item) not in others]
    likeness = [
        token_set_ratio((text_at(item, "name") or "")[:300], title, processor=default_process)
        for item in items
    ]
    if len(items) < 2:
        return items
    best = max(likeness)
    if best < LIKE_TITLE:
        return [item for item in items if not text_at(item, "name")][:1] or (
            items if len(items) == 2 else []
        )[:1]
    return [
        item
        for item, like in zip(items, likeness, strict=True)
        if like >= best - 2 or not text_at(item, "name")
    ][:4]


def offers_of(markup: Declared, item: Thing) -> list[Thing]:
    """Return an item's offers, with those inside an aggregate in its place."""
    offers = (
        markup.parts(item, "offers") or markup.parts(item, "Offers") or markup.parts(item, "offerDetails")
    )
    return [
        inner
        for offer in offers
        for inner in [offer | part for part in markup.parts(offer, "offers")[:MAX_VARIANTS]] or [offer]
    ]


def as_variant(page: Page, member: Thing, offer: Thing) -> Variant:
    terms = page.markup.parts(offer, "priceSpecification")
    current = next((term for term in terms if not FORMER_PRICE.search(text_at(term, "priceType") or "")), {})
    return {
        **blank(Variant),
        "name": text_at(member, "name") or text_at(offer, "name", "itemOffered"),
        "price": stated_amount(text_at(offer, "price", "lowPrice"))
        or stated_amount(text_at(current, "price", "minPrice")),
        "currency": page_currency(
            page, text_at(offer, "priceCurrency", "currency") or text_at(current, "priceCurrency")
        ),
        "availability": availability(text_at(offer, "availability")),
        "sku": value_at(member, "sku") or value_at(offer, "sku"),
        "gtin": next(
            filter(
                None, (valid_gtin(text_at(part, name)) for part in (member, offer) for name in GTIN_NAMES)
            ),
            None,
        ),
    }


def chosen_variant(page: Page, choices: list[tuple[Thing, Thing]], variants: list[Variant]) -> Variant | None:
    """Return the variant that the address selects, or else the cheapest that can be bought."""
    query = (page.url or "").partition("?")[2]
    for (member, offer), variant in zip(choices, variants, strict=True):
        if query and (text_at(offer, "url") or text_at(member, "url") or "").partition("?")[2] == query:
            return variant
    priced = [variant for variant in variants if variant["price"]]
    alike = [variant for variant in priced if variant["currency"] == priced[0]["currency"]]
    return min(
        alike, key=lambda v: (v["availability"] == "OutOfStock", Decimal(v["price"] or 0)), default=None
    )


def former_price(markup: Declared, offers: list[Thing]) -> str | None:
    terms = (term for offer in offers[:1] for term in markup.parts(offer, "priceSpecification"))
    return next(
        (
            stated_amount(text_at(t, "price"))
            for t in terms
            if FORMER_PRICE.search(text_at(t, "priceType") or "")
        ),
        None,
    )


def availability(text: str | None) -> str | None:
    name = local_name(text or "")
    return "OutOfStock" if OUT_OF_STOCK.search(name) else "InStock" if IN_STOCK.search(name) else None


def value_at(item: Thing, *names: str) -> str | None:
    text = text_at(item, *names) or "-"
    is_value = text.lower() not in NO_VALUE and len(text) <= 80 and not text.startswith(("http", "{", "$"))
    return re.sub(r"(?i)^(?:\D*: |(?:sku|mpn|isbn|ref)\.?\s*[:#]\s*)", "", text) if is_value else None


def image_of(item: Thing) -> str | None:
    image = item.get("image")
    first = image[0] if isinstance(image, list) and image else image
    return text_at(first, "url", "contentUrl") if isinstance(first, dict) else text_at(item, "image")
