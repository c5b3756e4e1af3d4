"""The user's own products, and how each stands against its rivals."""

from dataclasses import dataclass, field

from typing_extensions import TypedDict

from caes_spiders.schema.offer import StoredOffer


@dataclass(frozen=True, kw_only=True)
class Item:
    """One product of the user's catalogue."""

    sku: str | None = None
    name: str
    price: str
    currency: str | None = None
    cost: str | None = None
    shipping: str | None = None
    gtin: str | None = None
    mpn: str | None = None
    brand: str | None = None
    options: dict[str, str] = field(default_factory=dict)
    """Its colour and size, where the file gives those apart from the name."""
    url: str | None = None
    """Its page in the user's own shop."""
    rival_urls: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        """What tells it from the other items, and finds it again in the next file."""
        return self.sku or self.gtin or " ".join([self.name, *self.options.values()])


class Rival(StoredOffer):
    """Another shop's offer of an item."""

    compared_price: str | None
    """For as much as the item holds, with shipping where that is known, in the item's currency."""
    pack_ratio: float
    """How many of the item it holds."""
    rate_date: str | None
    """The day of the exchange rate, where one was needed."""
    excluded: str | None
    """Why it does not count, such as "out of stock"."""
    matched_by: str
    """`code`, `name`, `url` or `user`."""


class ReportRow(TypedDict):
    sku: str | None
    name: str
    price: str
    currency: str | None
    rivals: list[Rival]
    """The cheapest that counts comes first."""
    cheapest_site: str | None
    """None where no rival counts, as are the next four and `suggested_price`."""
    cheapest_price: str | None
    gap: str | None
    """Your price less the cheapest rival's."""
    gap_percent: float | None
    """The gap, as a share of the cheapest rival's price."""
    rank: int | None
    """1 where nobody is cheaper."""
    undercut_since: str | None
    """From when one of today's rivals has been cheaper without a break. The first price that you loaded
    stands for the time before it."""
    cost: str | None
    suggested_price: str | None
    doubtful: int
    """How many further offers wait for the user's decision."""
    key: str
    """The SKU or, with none, the GTIN or the name."""


class Doubt(TypedDict):
    """An offer that may be of an item."""

    item: str
    """The item's key."""
    name: str
    price: str
    currency: str | None
    offer: StoredOffer
    probability: float


class Loaded(TypedDict):
    added: int
    updated: int
    unchanged: int
    missing: int
    """Stored items that the file lacks."""
    columns: dict[str, list[str]]
    """The headings that were taken for each field."""
    notes: list[str]


class Share(TypedDict):
    """The whole catalogue on one day."""

    day: str
    products: int
    compared: int
    cheapest: int
    doubtful: int


class Rate(TypedDict):
    currency: str
    per_euro: str
    day: str
    source: str
    """`ECB` or `yours`."""
