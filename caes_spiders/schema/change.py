"""A change in an offer from one run to the next."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

Kind = Literal["price", "stock", "new", "vanished", "unlisted", "text", "below", "undercut"]


class Change(TypedDict):
    change: Kind
    """`price` or `stock`: it differs from when it was last seen. `new`: an earlier run would have seen it,
    and did not. `vanished`: it is gone. `unlisted`: no list, search or sitemap leads to it any more, and its
    page was not read. `text`: a watched page's text. `below` and `undercut` are only in alerts."""
    name: str
    site: str
    url: str
    seen_at: str
    old: str | None
    """A price, an availability, or the passages of a text."""
    new: str | None
    currency: str | None
    old_currency: str | None
    query: str
    page_url: str
    variant: str | None
    key: str
    """The offer's, as a run's offers have it."""
    price: str | None
    """The offer's price and availability when it was last seen, whatever changed."""
    availability: str | None
    suspect: bool
    """The price jumped tenfold or changed its currency."""
    lowest_ever: bool
    """The price fell under all that this query or watch had seen."""
    run: int | None
    """The run that found it, unless that has been deleted."""
    found_at: str
    undercuts: NotRequired[dict[str, str | None]]
    """The `sku`, `name` and `currency` of the user's product. `old` is its price, and `new` the rival's."""
    confirmed: NotRequired[bool]
    """On a watch's doubtful change: the page said the same when it was fetched again."""
