"""Short marks of what a page shows, by which a crawl knows it again at another URL.

They hold nothing of a link but its stem, since the rest may differ with each visit.
"""

import hashlib
import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from caes_spiders.crawling.sites.leads import is_card
from caes_spiders.offers.product_urls import stem_of
from caes_spiders.schema.result import Record, Result

DIGITS = re.compile(r"\d")


def content_mark(result: Result) -> str:
    """A product's text is left out, as its "recently viewed" and "others bought" change with each visit."""
    if result.page_type == "product" and (product := result.product):
        variants = [(one["name"], one["sku"], one["price"]) for one in product["variants"]]
        if variants:  # The page may be named, coded and priced after whichever variant its URL selects.
            return mark(
                urlsplit(result.url or "").path, result.canonical_url or product["description"], variants
            )
        return mark(product["name"], product["price"], product_facts(result))
    listed = list(map(record_mark, result.records))
    return mark(result.title, result.text, listed, result.next_page and urlsplit(result.next_page).path)


def product_facts(result: Result) -> dict[str, str]:
    """Return what may tell two products of one name and price apart."""
    product = dict(result.product or {})
    facts = {f" {one['name']}": one["value"] for one in result.attributes}
    facts |= {name: str(product[name]) for name in ("sku", "gtin", "seller") if product.get(name)}
    if description := product.get("description"):
        facts["description"] = mark(description)
    if image := product.get("image"):
        facts["image"] = str(image).partition("?")[0] if "." in str(image)[-5:] else str(image)
    return facts


def record_mark(record: Record) -> str:
    return mark(record["title"] or record["text"], record["price"], stem_of(record["url"] or ""))


def list_mark(records: Sequence[Record]) -> str:
    return mark([(record_mark(record), record["image"]) for record in records])


def listed_marks(records: Sequence[Record]) -> dict[str, bool]:
    """Return a mark for each record, with whether it is a card. Other lists may differ only in a date."""
    if any(map(is_card, records)):
        return {record_mark(record): is_card(record) for record in records if record["url"]}
    return {text_mark(record["text"]): False for record in records}


def text_mark(text: str | None) -> str:
    """Some lists answer any page number with an empty page that shows the number."""
    return mark(DIGITS.sub("", text or ""))


def mark(*parts: object) -> str:
    return hashlib.sha1(ascii(parts).encode()).hexdigest()[:24]
