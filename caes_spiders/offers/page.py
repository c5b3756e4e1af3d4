"""The offers that one page shows."""

from typing import cast

from caes_spiders.page.urls import page_key
from caes_spiders.schema.blank import blank
from caes_spiders.schema.offer import Offer
from caes_spiders.schema.result import Product, Record, Result


def page_offers(page: Result) -> list[Offer]:
    """Return the page's own product or, on a list, each record that has a name, an address and a price."""
    empty = blank(Offer) | {"site": page.site or "", "page_url": page.url or ""}
    if product := own_product(page):
        found = [{**empty, **product, "variants": [], "url": page.url, "listed": False}]
    else:
        found = [empty | record_values(record) for record in page.records if record["price"]]
    offers: dict[str, Offer] = {}
    for offer in cast(list[Offer], found):
        if offer["url"] and offer["name"]:
            offers.setdefault(page_key(offer["url"]), offer)
    return list(offers.values())


def own_product(page: Result) -> Product | None:
    """Return the product that the page sells, not one that it reviews or sets above a list."""
    if page.product is None or page.page_type == "product":
        return page.product
    types = page.page_types
    is_list = page.records and types.get("product_list", 0) + types.get("listing", 0) > types.get(
        "product", 0
    )
    return page.product if page.product["price"] and not is_list and not page.review else None


def record_values(record: Record) -> dict[str, object]:
    shared = {name: value for name, value in record.items() if name in Offer.__annotations__}
    return shared | {"name": record["title"], "listed": True}
