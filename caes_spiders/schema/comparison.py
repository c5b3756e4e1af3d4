"""Products compared across shops, as commands and the API give them."""

from typing_extensions import TypedDict

from caes_spiders.schema.offer import PricePoint, StoredOffer


class ComparedOffer(StoredOffer):
    colour: str | None
    carrier: str | None
    cheapest: bool
    """Of its product's new offers in stock, in their commonest currency."""
    history: list[PricePoint]


class Origin(TypedDict):
    site: str
    url: str
    seen_at: str


class SpecifiedValue(TypedDict):
    value: str
    number: float | None
    unit: str | None
    sources: list[Origin]


class Specification(TypedDict):
    name: str
    values: list[SpecifiedValue]
    disputed: bool
    """Two shops have no value in common."""


class ProductReview(Origin):
    title: str | None
    summary: str | None
    rating: float | None
    best_rating: float | None
    pros: list[str]
    cons: list[str]
    verdict: str | None
    page_id: int


class ComparedProduct(TypedDict):
    name: str
    brand: str | None
    gtin: str | None
    mpn: str | None
    image: str | None
    offers: list[ComparedOffer]
    specifications: list[Specification]
    reviews: list[ProductReview]
    sample: bool
    """Its shops are the demo's."""
    pinned: bool
    """The user has split or joined it."""
