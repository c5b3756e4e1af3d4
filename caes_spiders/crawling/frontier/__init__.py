"""The frontier: which pages a crawl has still to fetch, and when each site may be asked next.

A page waits in the queue of its site and group, is lent to a worker when its site has a free turn, and is
finished only once its outcome is recorded. A page that was lent to a worker which died waits again.
"""

from dataclasses import dataclass
from typing import NamedTuple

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
