"""What CaES says about one page, as plain values that are ready for JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NotRequired

from typing_extensions import TypedDict  # pydantic reads typing's own only from Python 3.12

PAGE_TYPES = ("product", "product_list", "review", "article", "listing", "forum", "documentation", "service")
TOPICS = (
    "appliances", "audio", "camera_accessories", "cameras", "car_gps", "computers", "mobile_phones",
    "movies_music", "tv_video", "video_games", "washers_dryers", "books", "clothing", "food_drink",
    "health_beauty", "home_garden", "musical_instruments", "pets", "sports_outdoors", "tools", "toys_baby",
)  # fmt: skip

# An offer is sure where each of these fields has at least this confidence.
OFFER_FIELDS, SURE = ("name", "price", "regular_price", "currency", "availability"), 0.9


class Variant(TypedDict):
    name: str | None
    price: str | None
    currency: str | None
    availability: str | None
    sku: str | None
    gtin: str | None
    options: dict[str, str]
    url: str | None
    regular_price: str | None


class OtherPrice(TypedDict):
    kind: str
    """`member`, `instalment`, `unit`, `net`, `bulk`, `used`, `coupon`, `subscription` or `lowest_30_days`."""
    price: str
    label: str | None


class Seller(TypedDict):
    seller: str | None
    price: str | None
    shipping: str | None
    condition: str | None
    availability: str | None


class Product(TypedDict):
    name: str | None
    brand: str | None
    price: str | None
    regular_price: str | None
    currency: str | None
    availability: str | None
    sku: str | None
    mpn: str | None
    gtin: str | None
    rating: float | None
    review_count: int | None
    image: str | None
    variants: list[Variant]
    description: str | None
    images: list[str]
    condition: str | None
    seller: str | None
    stock_status: str | None
    other_prices: list[OtherPrice]
    best_rating: float | None
    shipping: str | None
    quantity: int | None
    sellers: list[Seller]
    confidence: dict[str, float]
    """By field, the probability that its value, or its being empty, is right."""


def least_confidence(product: Mapping[str, Any]) -> float | None:
    """Return the confidence of an offer's least sure field, or None where it has no confidences."""
    known: dict[str, float] = product["confidence"]
    return min((known[name] for name in OFFER_FIELDS if name in known), default=None)


def is_doubtful(product: Mapping[str, Any]) -> bool:
    least = least_confidence(product)
    return least is not None and least < SURE


class Record(TypedDict):
    title: str | None
    url: str | None
    price: str | None
    regular_price: str | None
    currency: str | None
    image: str | None
    text: str
    cells: list[str | None]
    availability: str | None
    other_prices: list[OtherPrice]


class Attribute(TypedDict):
    name: str
    value: str
    source: str
    key: NotRequired[str]
    number: NotRequired[float]
    unit: NotRequired[str]


class Review(TypedDict):
    subject: str | None
    rating: float | None
    best_rating: float | None
    pros: list[str]
    cons: list[str]
    verdict: str | None


class Breadcrumb(TypedDict):
    name: str
    url: str | None


class Article(TypedDict):
    body: str
    authors: list[str]
    modified: str | None


class Post(TypedDict):
    author: str | None
    published: str | None
    text: str
    markdown: str


class Entity(TypedDict):
    name: str
    type: str
    count: int


class Table(TypedDict):
    caption: str | None
    rows: list[list[str]]


class TemplateInfo(TypedDict):
    id: str
    similarity: float
    majority: bool


@dataclass
class Result:
    """One analysed page. A value that the page does not give is `None`, or an empty list or dict."""

    url: str | None = None
    site: str | None = None
    title: str | None = None
    language: str | None = None
    author: str | None = None
    published: str | None = None
    problem: str | None = None
    structure: dict[str, int] = field(default_factory=dict)
    layout: str | None = None
    page_type: str | None = None
    page_types: dict[str, float] = field(default_factory=dict)
    topic: str | None = None
    topics: dict[str, float] = field(default_factory=dict)
    template: TemplateInfo | None = None
    pagelet: str | None = None
    text: str | None = None
    markdown: str | None = None
    quality: float | None = None
    extractors: list[str] = field(default_factory=list)
    product: Product | None = None
    records: list[Record] = field(default_factory=list)
    next_page: str | None = None
    attributes: list[Attribute] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)
    summary: str | None = None
    review: Review | None = None
    images: list[str] = field(default_factory=list)
    videos: list[str] = field(default_factory=list)
    contacts: list[str] = field(default_factory=list)
    extras: dict[str, Any] = field(default_factory=dict)
    canonical_url: str | None = None
    breadcrumbs: list[Breadcrumb] = field(default_factory=list)
    article: Article | None = None
    posts: list[Post] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    thing: dict[str, Any] | None = None
    data: dict[str, Any] | None = None
    markup: list[dict[str, Any]] = field(default_factory=list)
