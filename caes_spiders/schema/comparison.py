"""Products compared across shops, as commands and the API give them."""

from typing_extensions import TypedDict

from caes_spiders.schema.offer import PricePoint, StoredOffer


class ComparedOffer(StoredOffer):
    colour: str | None
    carrier: str | None
    cheapest: bool
    """Of its product's confirmed, new offers in stock, by `compared_price`."""
    compared_price: str | None
    """With its shipping where that is known, in the commonest currency of the product's offers."""
    compared_currency: str | None
    rate_date: str | None
    """The day of the exchange rate, where one was needed."""
    unit_price: str | None
    unit: str | None
    """`kg`, `l` or `piece`, for what is sold by those."""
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
