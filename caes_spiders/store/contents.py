"""The rows that one page's result becomes."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from caes_spiders.schema.result import Record, Result

# One row of a table, on its way into SQL.
Row: TypeAlias = dict[str, Any]

LEAST_PROBABILITY = 0.01


def category_rows(page: Result) -> Iterator[Row]:
    for kind, probabilities in (("page_type", page.page_types), ("topic", page.topics)):
        for name, probability in probabilities.items():
            if probability >= LEAST_PROBABILITY:
                yield {"kind": kind, "name": name, "probability": probability}


def media_rows(page: Result) -> Iterator[Row]:
    for kind, urls in (("picture", page.images), ("video", page.videos)):
        yield from ({"kind": kind, "url": url} for url in urls)


def data_rows(page: Result) -> Iterator[Row]:
    """Yield every extracted datum. A value that is not text is JSON."""
    labelled: dict[str, Iterable[tuple[str | None, object]]] = {
        "product": page.product.items() if page.product else (),
        "records": ((record["title"], stated_fields(record)) for record in page.records),
        "attributes": ((attribute["name"], attribute["value"]) for attribute in page.attributes),
        "differential": page.fields.items(),
        "summary": [("summary", page.summary)],
        "review": page.review.items() if page.review else (),
        "thing": (page.thing or {}).items(),
        "data": (page.data or {}).items(),
        "contacts": (("email" if "@" in contact else "phone", contact) for contact in page.contacts),
    }
    # What is in `extras` but comes from no extractor of that name is a field that the user asked for.
    labelled["fields"] = [pair for pair in page.extras.items() if pair[0] not in page.extractors]
    labelled |= {name: [(name, page.extras[name])] for name in page.extractors if name in page.extras}
    for extractor, pairs in labelled.items():
        for label, value in pairs:
            if value not in (None, [], {}):
                yield {"extractor": extractor, "label": label} | typed_value(value)


def stated_fields(record: Record) -> Row:
    """Its `cells` repeat its text, and are left to the result."""
    return {name: value for name, value in record.items() if value and name != "cells"}


def typed_value(value: object) -> Row:
    if isinstance(value, str):
        return {"type": "text", "value": value}
    kind = "number" if isinstance(value, int | float) else "json"
    return {"type": kind, "value": json.dumps(value, ensure_ascii=False)}
