"""Results as rows for a spreadsheet: one for each product or record, otherwise one for the page."""

import re
from collections.abc import Iterator, Mapping

from caes_spiders.schema.pages import FileResult
from caes_spiders.schema.result import Product, Result

PAGE_COLUMNS = (
    "page_url", "site", "page_type", "topic", "language", "author", "published", "quality", "query", "rank",
    "fetched_at",
)  # fmt: skip
# Sheets that people have built count on these places, so the product's other fields come after them.
FIXED_COLUMNS = (
    "kind", "name", "url", "price", "regular_price", "currency", "availability", "brand", "sku", "mpn",
    "gtin", "rating", "review_count", "image", "attributes", "summary", "text", *PAGE_COLUMNS,
)  # fmt: skip
COLUMNS = tuple(
    name for name in dict.fromkeys([*FIXED_COLUMNS, *Product.__annotations__]) if name != "variants"
)
# Excel refuses longer cells.
MAX_CELL_LENGTH = 32_000
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def flat_rows(result: Result) -> Iterator[list[str]]:
    # Only a crawled page has a query, a rank and a time.
    page = {name: getattr(result, name, None) for name in PAGE_COLUMNS} | {"page_url": result.url}
    for row in own_values(result):
        values = {**page, **row}
        yield [cell(values.get(column)) for column in COLUMNS]


def own_values(result: Result) -> list[Mapping[str, object]]:
    """Return each row's own values. Of a product and records, the extractor that suits the page decides."""
    found = {"product": result.product, "records": result.records, "summary": result.summary}
    best = next((name for name in result.extractors if found.get(name)), None)
    if best == "records":
        return [{**record, "kind": "record", "name": record["title"]} for record in result.records]
    own = {
        "url": result.url or (result.file if isinstance(result, FileResult) else None),
        "attributes": [f"{attribute['name']}: {attribute['value']}" for attribute in result.attributes],
        "summary": result.summary,
        "text": result.text,
    }
    if best == "product" and result.product:
        return [{**own, **result.product, "kind": "product"}]
    review = result.review
    rating = {"rating": review["rating"], "best_rating": review["best_rating"]} if review else {}
    return [{**own, **rating, "kind": "page", "name": result.title}]


def cell(value: object) -> str:
    """Return a value as text that no spreadsheet runs as a formula."""
    text = as_text(value)[:MAX_CELL_LENGTH]
    return f"'{text}" if FORMULA.match(text) else text


def as_text(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(as_text, value))
    if isinstance(value, Mapping):
        return " ".join(as_text(member) for member in value.values() if member is not None)
    return "" if value is None else str(value)
