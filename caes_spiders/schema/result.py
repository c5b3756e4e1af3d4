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
    """Such as `{"size": "L"}`, under the shop's own names in lower case."""
    url: str | None
    regular_price: str | None


class OtherPrice(TypedDict):
    kind: str
    """`member`, `instalment`, `unit`, `net`, `bulk`, `used`, `coupon`, `subscription` or `lowest_30_days`."""
    price: str
    label: str | None
    """The page's wording. A unit price that is worked out from the pack's size has `per kg` or `per l`."""


class Seller(TypedDict):
    seller: str | None
    price: str | None
    shipping: str | None
    condition: str | None
    availability: str | None


class Product(TypedDict):
    """The offer of the selected variant: the one that the URL chooses, the order form holds or the page
    prices."""

    name: str | None
    brand: str | None
    """Never a seller or a category. A shop that sells its own goods is one."""
    price: str | None
    """What anyone pays now for one new item, with tax where the page gives both; an auction's current bid.
    Where only a used item or a net price is on offer, it is that one."""
    regular_price: str | None
    """The higher price that it replaces, or the maker's list price."""
    currency: str | None
    """ISO 4217. A sign such as `$` or `kr` is settled by the markup, then by the site's country."""
    availability: str | None
    """`InStock` where it can be ordered, `OutOfStock`, or None where the page has no notice and no button."""
    sku: str | None
    """The shop's code."""
    mpn: str | None
    """The maker's code."""
    gtin: str | None
    """An EAN, UPC or ISBN-13 that passes its check digit, and is no shop's internal code (2, 02 or 04)."""
    rating: float | None
    """On the page's own scale, whose top is `best_rating`."""
    review_count: int | None
    image: str | None
    variants: list[Variant]
    """At most 2,048, from the page's data or else its menus and buttons. Where each size has a page of its
    own, a crawl fetches those."""
    description: str | None
    """The product's own text, of at most 5,000 characters."""
    images: list[str]
    """The gallery that `image` opens: at most 30 pictures, each at its largest size."""
    condition: str | None
    """`new`, `used` or `refurbished`, where the page says so."""
    seller: str | None
    """A marketplace's seller, and never the shop itself."""
    stock_status: str | None
    """schema.org's finer value, such as `PreOrder`, `BackOrder` or `Discontinued`."""
    other_prices: list[OtherPrice]
    best_rating: float | None
    shipping: str | None
    """The cheapest delivery charge for this item, or "0". A threshold counts where the price reaches it."""
    quantity: int | None
    """The number in stock, where the page gives an exact one."""
    sellers: list[Seller]
    """A marketplace's offers, the buy box's first. `price` is always the buy box's."""
    confidence: dict[str, float]
    """For `name`, `price`, `regular_price`, `currency` and `availability`: the probability that the value, or
    its being empty, is right. A taught value has 1."""


def least_confidence(product: Mapping[str, Any]) -> float | None:
    """Return the confidence of an offer's least sure field, or None where it has no confidences."""
    known: dict[str, float] = product["confidence"]
    return min((known[name] for name in OFFER_FIELDS if name in known), default=None)


def is_doubtful(product: Mapping[str, Any]) -> bool:
    least = least_confidence(product)
    return least is not None and least < SURE


class Record(TypedDict):
    """An item of the main list. Where a page shows no list but holds one as data, the records come from
    there."""

    title: str | None
    url: str | None
    price: str | None
    """What anyone pays now; of a range, the lower end."""
    regular_price: str | None
    currency: str | None
    image: str | None
    text: str
    cells: list[str | None]
    """Columns that are aligned across the records."""
    availability: str | None
    """`InStock`, `OutOfStock`, or None where the card has no sign of either."""
    other_prices: list[OtherPrice]


class Attribute(TypedDict):
    name: str
    """As the page words it. `key`, `number` and `unit` are there where they are recognised."""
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
    """None for a crumb with no link."""


class Article(TypedDict):
    body: str
    """The text without the headline, byline, captions, teasers, side boxes and comments."""
    authors: list[str]
    """One name each. The result's `author` joins them with commas."""
    modified: str | None
    """The day of the last change."""


class Post(TypedDict):
    author: str | None
    published: str | None
    """Its day. A page that says only "2 days ago" gives None."""
    text: str
    """Its own words, without signature, buttons or quotations."""
    markdown: str
    """The post with its quotations."""


class Entity(TypedDict):
    name: str
    type: str
    """`person`, `organisation`, `place`, `brand` or `product`."""
    count: int


class Table(TypedDict):
    caption: str | None
    rows: list[list[str]]
    """All of one length, up to 50 columns, and the header first. A cell that spans is repeated."""


class TemplateInfo(TypedDict):
    id: str
    similarity: float
    majority: bool


@dataclass
class Result:
    """One analysed page. A value that the page does not give is `None`, or an empty list or dict."""

    url: str | None = None
    site: str | None = None
    """The URL's registered domain."""
    title: str | None = None
    """The visible headline, unless an article declares a better one."""
    language: str | None = None
    """ISO 639-1."""
    author: str | None = None
    published: str | None = None
    """ISO 8601."""
    problem: str | None = None
    """`empty`, `blocked`, `soft_404`, `consent_wall`, `needs_javascript` or `too_large`, and for a PDF
    `scanned`, `locked` or `damaged`. A crawl drops such a page; the library still gives what it finds."""
    structure: dict[str, int] = field(default_factory=dict)
    """Counts of tags and words."""
    layout: str | None = None
    """`structured` or `text`."""
    page_type: str | None = None
    """`product`, `product_list`, `review`, `article`, `listing`, `forum`, `documentation` or `service`."""
    page_types: dict[str, float] = field(default_factory=dict)
    """Each type's probability."""
    topic: str | None = None
    """None unless one stands out. `caes topics` lists them."""
    topics: dict[str, float] = field(default_factory=dict)
    """Each topic's probability. What they leave is that of no topic."""
    template: TemplateInfo | None = None
    """Known once the site has two pages of one template."""
    pagelet: str | None = None
    """The XPath of the main content's element."""
    text: str | None = None
    """The main content: a line for each block or table row, with tabs between cells."""
    markdown: str | None = None
    """The same blocks in CommonMark, with tables, footnotes, pictures, and formulas between `$` signs. Page
    text is escaped, and the only HTML is `<sup>` and `<sub>`."""
    quality: float | None = None
    """0 to 100: the share of the visible text that is not noise."""
    extractors: list[str] = field(default_factory=list)
    """Those that ran, the best rated first."""
    product: Product | None = None
    records: list[Record] = field(default_factory=list)
    next_page: str | None = None
    """The page that continues this list, thread or article; never the next post or product."""
    attributes: list[Attribute] = field(default_factory=list)
    """Specifications, at most 500."""
    fields: dict[str, str] = field(default_factory=dict)
    """What varies within the template, under the same labels on all its pages."""
    summary: str | None = None
    """Up to four whole sentences, in page order, that bear on the query."""
    review: Review | None = None
    images: list[str] = field(default_factory=list)
    """URLs from the main content, as are `videos`."""
    videos: list[str] = field(default_factory=list)
    contacts: list[str] = field(default_factory=list)
    """E-mail addresses and valid phone numbers."""
    extras: dict[str, Any] = field(default_factory=dict)
    """By name, the values of your own extractors and of the fields that you asked for or taught."""
    canonical_url: str | None = None
    """The URL that the page claims, unless that is evidently wrong, as another site or the home page is."""
    breadcrumbs: list[Breadcrumb] = field(default_factory=list)
    """The trail that the page shows or, failing that, declares."""
    article: Article | None = None
    """On articles and reviews, and on any page that is one with a probability of 0.3."""
    posts: list[Post] = field(default_factory=list)
    """A thread's posts or an article's comments, in page order, with replies flattened."""
    entities: list[Entity] = field(default_factory=list)
    """The names that the page's markup, the knowledge base or your dictionary knows, as the headline, the
    byline and the first 30,000 characters mention them."""
    tables: list[Table] = field(default_factory=list)
    """The content's tables of data. One that lays out the page, or has one row or column, is left out."""
    thing: dict[str, Any] | None = None
    """The page's recipe, job, event, property or business. Such a page has no `product`."""
    data: dict[str, Any] | None = None
    """The answer to your schema."""
    markup: list[dict[str, Any]] = field(default_factory=list)
    """The outermost schema.org items, in JSON-LD's shape, also from microdata and RDFa."""
