"""What one source states about the product, in the same shape whatever the source's format."""

import re
from dataclasses import dataclass, field
from typing import Any

from caes_spiders.page.declared import KeyPath, Thing, local_name
from caes_spiders.schema.result import OtherPrice
from caes_spiders.text.data import load_data
from caes_spiders.text.stock import availability_of, stock_status

# Shop platforms allow a product up to 2,048 variants.
MAX_OFFERS, MAX_VALUE_LENGTH = 2048, 80
NO_VALUE = frozenset(load_data("data_keys")["no_value"])
LABEL = re.compile(r"^(?:\D*: |(?:sku|mpn|isbn|ref)\.?\s*[:#]\s*)", re.IGNORECASE)
SCHEMA_STATUSES = (
    "InStock", "OutOfStock", "SoldOut", "Discontinued", "PreOrder", "PreSale", "BackOrder", "MadeToOrder",
    "LimitedAvailability", "OnlineOnly", "InStoreOnly", "Reserved",
)  # fmt: skip
# By their letters alone.
STATUSES = {status.lower(): status for status in SCHEMA_STATUSES} | load_data("data_keys")["statuses"]
CONDITIONS = {"new": "new", "used": "used", "damaged": "used", "refurbished": "refurbished"}


@dataclass(eq=False)
class Offer:
    """The terms of one variant, seller or condition, or those of the product as a whole."""

    path: KeyPath = ()
    id: str | None = None
    name: str | None = None
    url: str | None = None
    options: dict[str, str] = field(default_factory=dict)
    choices: dict[str, str] = field(default_factory=dict)
    """The parameters of a URL that choose it."""
    is_default: bool = False
    price: str | None = None
    is_lowest: bool = False
    """The price is the lowest of a range."""
    regular_price: str | None = None
    other_prices: list[OtherPrice] = field(default_factory=list)
    currency: str | None = None
    stock_status: str | None = None
    sku: str | None = None
    mpn: str | None = None
    gtin: str | None = None
    image: str | None = None
    condition: str | None = None
    seller: str | None = None
    things: tuple[Thing, ...] = ()
    """The source's own objects, in which any other field is looked up by its keys."""

    @property
    def availability(self) -> str | None:
        return availability_of(self.stock_status)

    @property
    def is_used(self) -> bool:
        return self.condition not in (None, "new")


@dataclass(eq=False)
class Statement:
    source: str
    whole: Offer = field(default_factory=Offer)
    offers: list[Offer] = field(default_factory=list)
    likeness: float = 1.0
    """Of its name to the page's title, from 0 to 1."""
    brand: str | None = None
    description: str | None = None
    category: str | None = None
    images: list[str] = field(default_factory=list)
    rating: float | None = None
    best_rating: float | None = None
    review_count: float | None = None


def short_value(text: str | None) -> str | None:
    """Return a code or a name without its label, or None for a placeholder."""
    if not text or text.lower() in NO_VALUE or len(text) > MAX_VALUE_LENGTH:
        return None
    return None if text.startswith(("http", "{", "$", "/", "#", "gid:")) else LABEL.sub("", text)


def status_of(value: Any) -> str | None:
    """Return schema.org's value for what a program, or a person in any language, wrote of stock."""
    if not isinstance(value, str):
        return ("InStock" if value > 0 else "OutOfStock") if isinstance(value, int | float) else None
    name = local_name(value.strip()) if "schema" in value.lower() else value
    return STATUSES.get(re.sub(r"[^a-z]", "", name.lower())) or stock_status(name.replace("_", " "))


def condition_of(text: str | None) -> str | None:
    return CONDITIONS.get(local_name(text or "").lower().removesuffix("condition").strip())
