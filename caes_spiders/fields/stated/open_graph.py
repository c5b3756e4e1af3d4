"""The product as Open Graph's meta tags describe it."""

from caes_spiders.fields.stated.stated_offer import (
    Offer,
    Statement,
    condition_of,
    short_value,
    status_of,
)
from caes_spiders.page import Page
from caes_spiders.page.declared import text_at
from caes_spiders.page.money import page_currency, stated_amount
from caes_spiders.text.gtin import valid_gtin


def meta_statement(page: Page) -> Statement:
    """Return what the meta tags state, with microdata's that stand in no thing."""
    declared = page.declared
    meta = {name.removeprefix("og:").removeprefix("product:"): text for name, text in declared.meta.items()}
    if declared.of_type("Product", "Offer"):
        meta = {name: text for name, text in meta.items() if ":" in name or name not in declared.meta}
    currency = page_currency(page, text_at(meta, "price:currency", "pricecurrency"))
    listed = stated_amount(text_at(meta, "price:amount", "price"), currency)
    reduced = stated_amount(text_at(meta, "sale_price:amount"), currency)
    former = stated_amount(text_at(meta, "original_price:amount", "price:standard_amount"), currency)
    whole = Offer(
        path=("meta",),
        price=reduced or listed,
        regular_price=former or (listed if reduced else None),
        currency=currency,
        stock_status=status_of(text_at(meta, "availability")),
        sku=short_value(text_at(meta, "retailer_item_id", "sku", "retailer_part_no")),
        mpn=short_value(text_at(meta, "mfr_part_no")),
        gtin=valid_gtin(text_at(meta, "ean", "upc", "isbn", "gtin", "book:isbn")),
        condition=condition_of(text_at(meta, "condition")),
        things=(meta,),
    )
    images = declared.all_meta.get("og:image") or declared.all_meta.get("twitter:image", [])
    return Statement(
        "meta",
        whole,
        brand=short_value(text_at(meta, "brand")),
        description=text_at(declared.meta, "og:description", "description"),
        category=text_at(meta, "category"),
        images=list(filter(None, map(page.absolute, images))),
    )
