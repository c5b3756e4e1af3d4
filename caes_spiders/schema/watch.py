"""A watch and its alerts, as commands and the API give them."""

from typing import Literal, TypeAlias

from typing_extensions import TypedDict

# The options of `caes crawl` by their long names, with underscores. The keywords are `query`.
StoredOptions: TypeAlias = dict[str, bool | int | float | str | list[str]]
Health = Literal["healthy", "degraded", "failing"]
DeliveryState = Literal["waiting", "sending", "sent", "unconfirmed"]
"""An `unconfirmed` one may have arrived, so it is sent again only when the user asks."""


class Rules(TypedDict):
    """What is worth an alert: whatever meets one of these or, where none is set, any change."""

    below: str | None
    drop: float | None
    back_in_stock: bool
    sold_out: bool
    lowest_ever: bool
    undercut: bool
    """An offer is below the price of a product of the user's catalogue."""
    text: bool
    """Changes in the pages' text are worth one too."""


class Watch(Rules):
    name: str
    crawl: StoredOptions
    every: int | None
    """Seconds between runs. With none, `caes watch run` always runs it, and the server once a day."""
    notify: list[str]
    """The Apprise URLs, without their secrets."""
    status: Literal["waiting", "running", "paused", "failing", "degraded"]
    failure: str | None
    """Why it is failing or degraded."""
    local: bool
    """The operator added it, so its crawl and its recipients cannot be changed over HTTP."""
    last_run: int | None
    ran_at: str | None
    due_at: str | None
    undelivered: int


class Delivery(TypedDict):
    to: str
    state: DeliveryState


class Alert(TypedDict):
    id: int
    watch: str
    run: int | None
    title: str
    body: str
    created_at: str
    deliveries: list[Delivery]
