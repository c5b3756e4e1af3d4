"""Which columns a feed has, and the type of each. All of them come from the schema."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from types import UnionType
from typing import Any, get_args, get_origin

from caes_spiders.export.schema_columns import SchemaColumns
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.offer import Offer
from caes_spiders.schema.options import CHUNK_SIZE, Rows
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.schema.result import Product, Record, Variant
from caes_spiders.schema.stored import field_hints
from caes_spiders.schema.user_schema import Wanted

ROWS = get_args(Rows)
CHUNK_COLUMNS = ("id", "url", "title", "headings", "text")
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
# JSON carries these as text. A typed format has a better type for them.
TRUE_TYPES = {"price": Decimal, "regular_price": Decimal, "shipping": Decimal, "fetched_at": datetime}
OWN_TYPES = {
    "id": str,
    "headings": list[str],
    "kind": str,
    "file": str,
    "attributes": list[str],
    "confidence": float,
}


@dataclass(frozen=True)
class Layout:
    """What the user wants of a feed."""

    rows: str = "pages"
    """`pages` gives each page's product or records, `offers` each offer once, and `chunks` each passage."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """Only these fields, each with its heading."""
    asked: Sequence[str | Wanted] = ()
    """The fields that the user asked for or taught, and the schemas, all of which get columns."""
    chunk_size: int = CHUNK_SIZE

    def __post_init__(self) -> None:
        if self.rows not in ROWS:
            raise CaesError(f"Unknown `rows` {self.rows[:40]!r}: choose from {', '.join(ROWS)}.")
        if unknown := [name for name in self.fields if name not in self.asked and not type_of(name)]:
            raise CaesError(
                f"A feed has no field {unknown[0]!r}. Name a column ({', '.join(COLUMNS)}), "
                "a field of the result, or a path in it such as article.body or extras.NAME."
            )

    @cached_property
    def schemas(self) -> SchemaColumns:
        return SchemaColumns([one for one in self.asked if isinstance(one, Wanted)])

    def types_of(self, columns: Iterable[str]) -> dict[str, Any]:
        known = self.schemas.columns
        return {name: known[name].hint if name in known else type_of(name) for name in columns}

    def columns(self, usual: Sequence[str] = COLUMNS) -> Mapping[str, str]:
        """Return the heading of each column, by its field."""
        if self.fields:
            return self.fields
        if self.rows == "chunks" and usual is COLUMNS:
            return {name: name for name in CHUNK_COLUMNS}
        # An asked field may share its name with a built-in one, and neither may hide the other.
        names = [name for name in self.asked if isinstance(name, str)]
        asked = {f"extras.{name}" if type_of(name) else name: name for name in names}
        asked |= {path: path.partition(".")[2] for path in self.schemas.columns}
        columns = {name: name for name in usual}
        for path, name in asked.items():
            columns[path] = path if name in columns.values() else name
        return columns


def type_of(name: str) -> Any:
    """Return the type of a column or of a path in the result, or None where there is none."""
    hints = [field_hints(kind) for kind in (CrawledPage, Record, Variant, Offer)]
    known = {name: hint for some in hints for name, hint in some.items()} | OWN_TYPES
    first, dot, rest = name.partition(".")
    if not dot:
        return member_type(name, known.get(name))
    hint = without_none(field_hints(CrawledPage).get(first))
    if first == "attributes":
        return str
    if get_origin(hint) is dict:
        return get_args(hint)[1]
    return member_type(rest, field_hints(hint).get(rest))


def member_type(name: str, hint: Any) -> Any:
    return hint and TRUE_TYPES.get(name, without_none(hint))


def without_none(hint: Any) -> Any:
    is_optional = isinstance(hint, UnionType) or type(None) in get_args(hint)
    return get_args(hint)[0] if is_optional else hint
