"""Short marks of what a page shows, by which a crawl knows it again at another URL."""

import hashlib
import re
from collections.abc import Sequence

from caes_spiders.schema.result import Record, Result
from caes_spiders.text.urls import without_tracking


def content_mark(result: Result) -> str:
    listed = [without_tracking(record["url"] or "") for record in result.records]
    return mark(result.title, result.text, result.product, listed, result.next_page)


def list_mark(records: Sequence[Record], text: str | None) -> str:
    """Some lists answer any page number with their last page, or with an empty one that shows the number."""
    return mark(
        [without_tracking(record["url"] or record["text"]) for record in records]
        or re.sub(r"\d", "", text or "")
    )


def mark(*parts: object) -> str:
    return hashlib.sha1(ascii(parts).encode()).hexdigest()
