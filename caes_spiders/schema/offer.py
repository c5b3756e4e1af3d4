"""An offer: one thing that can be bought at one shop."""

from typing import Literal

from typing_extensions import TypedDict

from caes_spiders.schema.result import Product


class Offer(Product):
    """A product's fields, as they are for one variant or in one record of a list. `variants` is empty."""

    name: str  # type: ignore[misc]  # Without a name there is no offer.
    variant: str | None
    """What sets it apart from the product's other variants, such as "L / red". `name` includes it."""
    options: dict[str, str]
    url: str
    site: str
    page_url: str
    """The page that showed it."""
    listed: bool
    """It is a list's record, not a product page's own."""


class StoredOffer(Offer):
    """An offer as the knowledge base last saw it, or as one run did."""

    key: str
    """Stands for its identity: the same in every run."""
    product_key: str
    """Shared by the variants of one shop's product."""
    page_id: int
    seen_at: str
    """When a page last confirmed it."""
    verdict: Literal["seen", "unknown"]
    """`unknown` where a later run could not confirm it. What is gone is no offer."""


class PricePoint(TypedDict):
    price: str
    seen_at: str
    availability: str | None
