"""The rows that one page's result becomes."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from caes_spiders.knowledge.index import index_words
from caes_spiders.page.urls import page_key

Row: TypeAlias = dict[str, Any]
Item: TypeAlias = Mapping[str, Any]

LEAST_PROBABILITY = 0.01
WATCHED_PRODUCT_FIELDS = ("name", "price", "regular_price", "currency", "availability")


def category_rows(item: Item) -> Iterator[Row]:
    for kind in ("page_type", "topic"):
        for name, probability in item[f"{kind}s"].items():
            if probability >= LEAST_PROBABILITY:
                yield {"kind": kind, "name": name, "probability": probability}


def media_rows(item: Item) -> Iterator[Row]:
    for kind, field in (("picture", "images"), ("video", "videos")):
        yield from ({"kind": kind, "url": url} for url in item[field])


def data_rows(item: Item) -> Iterator[Row]:
    """Yield every extracted datum. A value that is not text is JSON."""
    labelled = {
        "product": (item["product"] or {}).items(),
        "records": ((record["title"], record) for record in item["records"]),
        "attributes": ((attribute["name"], attribute["value"]) for attribute in item["attributes"]),
        "differential": item["fields"].items(),
        "summary": [("summary", item["summary"])],
        "review": (item["review"] or {}).items(),
        "contacts": (("email" if "@" in contact else "phone", contact) for contact in item["contacts"]),
    } | {name: [(name, value)] for name, value in item["extras"].items()}
    for extractor, pairs in labelled.items():
        for label, value in pairs:
            if value not in (None, [], {}):
                kind = (
                    "text"
                    if isinstance(value, str)
                    else "number"
                    if isinstance(value, int | float)
                    else "json"
                )
                written = value if kind == "text" else json.dumps(value, ensure_ascii=False)
                yield {"extractor": extractor, "type": kind, "label": label, "value": written}


def offer_rows(item: Item) -> Iterator[Row]:
    """Yield the page's own product or, on a list, each record that has a name, an address and a price."""
    product, types = item["product"], item["page_types"]
    is_list = types.get("product_list", 0) + types.get("listing", 0) > types.get("product", 0)
    if product and (
        item["page_type"] == "product"
        or (product["price"] and not (is_list and item["records"]) and not item["review"])
    ):
        offers = [product | {"url": item["url"], "listed": False}]
    else:
        offers = [
            record | {"name": record["title"], "listed": True}
            for record in item["records"]
            if record["price"]
        ]
    fields = (
        "url",
        "name",
        "brand",
        "gtin",
        "mpn",
        "price",
        "regular_price",
        "currency",
        "availability",
        "image",
        "listed",
    )
    for key, offer in {
        page_key(offer["url"]): offer for offer in reversed(offers) if offer["url"] and offer["name"]
    }.items():
        words = index_words(
            " ".join((offer.get(name) or "")[:300] for name in ("brand", "name", "gtin", "mpn"))
        )
        yield {name: offer.get(name) for name in fields} | {"key": key, "words": f" {' '.join(words)} "}


def watched_values(item: Item) -> dict[str, str | None]:
    """Return the values whose changes the history keeps."""
    product = item["product"] or {}
    return {
        **{name: item[name] for name in ("title", "page_type", "topic", "text")},
        **{f"product.{name}": product.get(name) for name in WATCHED_PRODUCT_FIELDS},
        **{
            f"attributes.{attribute['name']}": attribute["value"]
            for attribute in reversed(item["attributes"])
        },
    }
