"""A result as rows: one for each product or record, otherwise one for the page."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from caes_spiders.export.markdown.chunks import chunks_of
from caes_spiders.export.schema_columns import SchemaColumns
from caes_spiders.export.sheets import as_text
from caes_spiders.offers.page_offers import own_product
from caes_spiders.schema.result import Result, least_confidence

Row: TypeAlias = dict[str, Any]


def page_rows(result: Result, names: Iterable[str], schemas: SchemaColumns) -> list[Row]:
    """Return a page's rows. Of a product and records, the extractor that suits the page better decides."""
    found = {"product": result.product, "records": result.records, "summary": result.summary}
    best = next((name for name in result.extractors if found.get(name)), None)
    is_product = best == "product" and not (result.records and own_product(result) is None)
    # With a schema, that says what a row is.
    if result.records and best in ("product", "records") and not is_product and not schemas.has_data:
        return [
            row_of(result, {**one, "kind": "record", "name": one["title"]}, names) for one in result.records
        ]
    return with_schemas(result, product_values(result) if is_product else page_values(result), names, schemas)


def with_schemas(result: Result, own: Row, names: Iterable[str], schemas: SchemaColumns) -> list[Row]:
    """Return the page's own row or, where `data` has a list of objects, a row for each of those."""
    values = schemas.of_page(result)
    rows = [{"kind": "record", **values, **one} for one in schemas.of_objects(result)]
    return [row_of(result, row, names) for row in rows or [own | values]]


def chunk_rows(result: Result, names: Iterable[str], size: int) -> list[Row]:
    return [row_of(result, {**chunk, "kind": "chunk"}, names) for chunk in chunks_of(result, size)]


def page_values(result: Result) -> Row:
    review = result.review
    rating = {"rating": review["rating"], "best_rating": review["best_rating"]} if review else {}
    return {
        "kind": "page",
        "name": result.title,
        "url": result.url or getattr(result, "file", None),
        "attributes": [f"{attribute['name']}: {attribute['value']}" for attribute in result.attributes],
        "summary": result.summary,
        "text": result.text,
        "images": result.images,
        **rating,
        **(thing_values(result.thing) if result.thing else {}),
    }


def thing_values(thing: Row) -> Row:
    """Return a thing in the columns that every feed has."""
    own = {name: thing[name] for name in ("name", "price", "currency", "description") if thing.get(name)}
    others = (name for name in thing if name not in ("type", *own) and thing[name] not in (None, []))
    return own | {"kind": thing["type"], "attributes": [f"{name}: {as_text(thing[name])}" for name in others]}


def product_values(result: Result) -> Row:
    product = result.product
    own = {**product, "confidence": least_confidence(product)} if product else {}
    return {**page_values(result), **own, "kind": "product"}


def row_of(result: Result, own: Mapping[str, Any], names: Iterable[str]) -> Row:
    """Return the named values: the row's own, and otherwise those of its page."""
    of_page = own["kind"] != "record"
    return {name: row_value(result, own, name, of_page) for name in names}


def row_value(result: Result, own: Mapping[str, Any], name: str, of_page: bool) -> Any:
    value = own[name] if name in own else page_value(result, name, of_page)
    # A field that the user asked for may have a built-in column's name, such as a book's `language`.
    is_asked = name not in own and name not in result.extractors and result.extras.get(name)
    return result.extras.get(name) if of_page and (value is None or is_asked) else value


def page_value(result: Result, name: str, with_contents: bool = True) -> Any:
    """Return the field or path of a result. A list's contents do not describe one of its records."""
    first, dot, rest = name.partition(".")
    if not with_contents and first in ("attributes", "summary", "text", "images"):
        return None
    if name == "page_url":
        return result.url
    value = getattr(result, first, None)
    if first == "attributes" and dot:
        wanted = rest.casefold()
        named = (one for one in result.attributes if wanted in (one["name"].casefold(), one.get("key")))
        return next((one["value"] for one in named), None)
    if dot:
        return value.get(rest) if isinstance(value, Mapping) else None
    return value
