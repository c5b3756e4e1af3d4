"""The frontier: which pages a crawl has still to fetch, and when each site may be asked next.

A page waits in the queue of its site and group, is lent to a worker when its site has a free turn, and is
finished only once its outcome is recorded. A page that was lent to a worker which died waits again.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from caes_spiders.crawling.frontier.target import Target
from caes_spiders.schema.errors import CaesError

# The queue of a site's pages that were begun: redirected, postponed, or left by a worker. They go first.
BEGUN_GROUP, BEGUN_PRIORITY = "(begun)", 1_000_000


class FrontierError(CaesError):
    """The frontier cannot be reached, read or written."""


@dataclass(frozen=True)
class Limits:
    delay: float = 0
    """Seconds between two turns of a site."""
    per_site: int = 2
    """Downloads from one site at a time, by all workers together."""
    max_pages: int | None = None
    """Pages that may be begun. The best are, and the others stay in their queues."""


class Progress(NamedTuple):
    found: int
    """Pages that end as an item or a drop: those with a rank, and any other once it is begun."""
    waiting: int
    """Pages that wait for a turn."""
    lent: int
    over_limit: int
    """Pages that `max_pages` leaves out."""
    wait: float | None
    """Seconds until the next turn that only the clock holds back, where that is known."""


class Frontier(Protocol):
    """Any method raises `FrontierError` rather than give a wrong answer."""

    name: str | None
    """The run's name, if it outlives this process, so that the same command can go on with it."""

    def join(self, arguments: Mapping[str, Any]) -> None:
        """Begin the run, or take it up. Refuse one that was begun with other arguments."""

    async def claim_seeds(self) -> Literal["yours", "wait", "done"]:
        """Tell whether this worker is to add the seeds, another is at it, or they are all in."""

    async def end_seeds(self, *, done: bool) -> None:
        """Give the claim up. Unless the seeds are all in, the next worker to ask starts them again."""

    async def add(self, targets: Sequence[Target]) -> int:
        """Queue the pages that the run has never seen, and return how many those are."""

    async def is_first(self, mark: str, key: str) -> bool:
        """Tell whether no other page has shown this mark, such as a final address or a list of records."""

    async def has_waiting(self, site: str) -> bool:
        """Tell whether more of a site's pages are to be fetched."""

    async def take(self, count: int, ended: Mapping[str, bool]) -> tuple[list[Target], Progress]:
        """Borrow up to `count` pages whose sites have a free turn, the highest priority first.

        `ended` has the keys whose downloads are over, each with whether its site was really asked.
        """

    async def over_limit(self) -> list[Target]:
        """Return the pages with a rank that were never begun, as `max_pages` left them out."""

    async def put_back(self, target: Target) -> None:
        """Let a borrowed page wait for another turn, at the site of its `location`."""

    async def hold(self, site: str, seconds: float, delay: float = 0) -> None:
        """Leave a site alone for a while, and from then on keep at least `delay` between its turns."""

    async def finish(self, keys: Collection[str]) -> None:
        """Note that these pages, or their drops, are safely recorded."""

    async def add_gap(self, gap: str) -> None:
        """Note, in a few words, something that the run has missed."""

    async def gaps(self) -> list[str]:
        """Return what the run has missed, on any worker."""

    async def close(self) -> None:
        """Put back what is still borrowed, and leave."""
