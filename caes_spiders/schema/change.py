"""A change in an offer from one run to the next."""

from typing_extensions import TypedDict


class Change(TypedDict):
    change: str
    """`price`, `stock`, `new`, `vanished` or `unlisted`."""
    name: str
    site: str
    url: str
    seen_at: str
    old: str | None
    new: str | None
    currency: str | None
    old_currency: str | None
    query: str
