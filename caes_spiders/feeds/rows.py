"""Results as rows for a spreadsheet: one for each product or record, otherwise one for the page."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

PAGE_COLUMNS = (
    "page_url",
    "site",
    "page_type",
    "topic",
    "language",
    "author",
    "published",
    "quality",
    "query",
    "rank",
    "fetched_at",
)
OFFER_COLUMNS = (
    "price",
    "regular_price",
    "currency",
    "availability",
    "brand",
    "sku",
    "mpn",
    "gtin",
    "rating",
    "review_count",
    "image",
)
COLUMNS = ("kind", "name", "url", *OFFER_COLUMNS, "attributes", "summary", "text", *PAGE_COLUMNS)
# Excel refuses longer cells.
MAX_CELL_LENGTH = 32_000
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def flat_rows(item: Mapping[str, Any]) -> Iterator[list[str]]:
    page = {name: item.get(name) for name in PAGE_COLUMNS} | {"page_url": item["url"]}
    own = {
        "url": item["url"] or item.get("file"),
        "attributes": "; ".join(
            f"{attribute['name']}: {attribute['value']}" for attribute in item["attributes"]
        ),
        "summary": item["summary"],
        "text": item["text"],
    }
    # A page may have both a product and records; the extractor that suits it better decides.
    best = next(
        (name for name in item["extractors"] if name in ("product", "records", "summary") and item[name]),
        None,
    )
    if best == "records":
        rows = [record | {"kind": "record", "name": record["title"]} for record in item["records"]]
    elif best == "product":
        rows = [own | item["product"] | {"kind": "product"}]
    else:
        rows = [own | {"kind": "page", "name": item["title"], "rating": (item["review"] or {}).get("rating")}]
    for row in rows:
        yield [cell((page | row).get(column)) for column in COLUMNS]


def cell(value: object) -> str:
    """Return a value as text that no spreadsheet runs as a formula."""
    text = "" if value is None else str(value)[:MAX_CELL_LENGTH]
    return f"'{text}" if FORMULA.match(text) else text
