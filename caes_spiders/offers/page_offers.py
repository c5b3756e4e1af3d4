"""The offers that one page shows."""

from collections.abc import Mapping
from typing import cast
from urllib.parse import urlsplit

from caes_spiders.offers.product_urls import choices_in, link_key, parent_page
from caes_spiders.schema.blank import blank
from caes_spiders.schema.offer import Offer
from caes_spiders.schema.result import Product, Record, Result, Variant
from caes_spiders.text.urls import without_tracking


def page_offers(page: Result) -> list[Offer]:
    """Return each variant of the page's own product or, on a list, each record that can be bought."""
    shown = {**blank(Offer), "site": page.site or "", "page_url": without_tracking(page.url or "")}
    if not (product := own_product(page)):
        records = [as_offer(shown, record_values(record)) for record in page.records if is_offer(record)]
        first = {link_key(offer["url"]): offer for offer in reversed(records)}
        return [offer for offer in records if first[link_key(offer["url"])] is offer]
    if not (page.url and product["name"]):
        return []
    whole = as_offer({**shown, **product}, {"variants": [], "url": own_url(page), "listed": False})
    variants = product["variants"]
    return [as_offer(whole, variant_values(one, whole, len(variants) == 1)) for one in variants] or [whole]


def own_product(page: Result) -> Product | None:
    """Return the product that the page sells, not one that it reviews or sets above a list."""
    product, types = page.product, page.page_types
    if product is None:
        return None
    if page.page_type == "product":
        says_nothing = not (product["price"] or product["availability"] or product["variants"])
        return None if says_nothing and any(map(is_offer, page.records)) else product
    is_list = types.get("product_list", 0) + types.get("listing", 0) > types.get("product", 0)
    return product if product["price"] and not (is_list and page.records) and not page.review else None


def own_url(page: Result) -> str:
    """Return the canonical URL where it is plainly the page's own under another path or query."""
    url, canonical = without_tracking(page.url or ""), page.canonical_url
    if canonical and choices_in(url) == choices_in(canonical):
        here, claimed = urlsplit(url), urlsplit(canonical)
        if here.netloc == claimed.netloc and claimed.path.strip("/") and here.path.endswith(claimed.path):
            return canonical
    return parent_page(url)


def as_offer(shared: Mapping[str, object], own: Mapping[str, object]) -> Offer:
    return cast(Offer, {**shared, **own})


def is_offer(record: Record) -> bool:
    """A list often shows no price for what is sold out."""
    return bool(record["title"] and record["url"] and (record["price"] or record["availability"]))


def record_values(record: Record) -> dict[str, object]:
    shared = {name: value for name, value in record.items() if name in Offer.__annotations__}
    return shared | {"name": record["title"], "url": without_tracking(record["url"] or ""), "listed": True}


def variant_values(variant: Variant, whole: Offer, is_alone: bool) -> dict[str, object]:
    """Return what a variant states, and undo what the page says only of another variant."""
    label = " / ".join(variant["options"].values()) or variant["name"] or variant["sku"]
    values: dict[str, object] = {} if is_alone else {"sku": None, "gtin": None, "quantity": None}
    if variant["price"] not in (None, whole["price"]):
        values |= {"regular_price": None, "other_prices": [], "sellers": []}
    if variant["availability"] not in (None, whole["availability"]):
        values["stock_status"] = None
    values |= {name: value for name, value in variant.items() if value and name in Offer.__annotations__}
    return values | {"variant": label, "name": whole["name"] if is_alone else full_name(whole["name"], label)}


def full_name(name: str, label: str | None) -> str:
    if not label:
        return name
    return label if name.casefold() in label.casefold() else f"{name} ({label})"
