"""What moved from one run to the next: prices, stock, and new and vanished offers."""

from collections.abc import Sequence

from sqlalchemy import Connection

from caes_spiders.schema.change import Change
from caes_spiders.schema.errors import CaesError
from caes_spiders.store.changes.movements import advance
from caes_spiders.store.changes.series import FinishedRun, all_series
from caes_spiders.store.changes.sightings import SeenProduct, read_sightings

# An offer that could not be checked is remembered through this many runs.
MEMORY = 10


def find_changes(connection: Connection, query: str | None = None) -> list[Change]:
    """Return the changes in the last run of one query or watch, or of each that ran twice."""
    chosen = [
        runs for runs in all_series(connection) if not query or any(run.is_named(query) for run in runs)
    ]
    if query and not chosen:
        raise CaesError(f"No finished run has the query {query!r}. `caes runs` lists them.")
    return [change for runs in chosen for change in last_changes(connection, runs)]


def run_changes(connection: Connection, run_id: int) -> list[Change]:
    """Return what a finished run found changed. The first run of its kind has no changes."""
    for runs in all_series(connection):
        if run_id in (run.id for run in runs):
            return last_changes(connection, [run for run in runs if run.id <= run_id])
    return []


def last_changes(connection: Connection, runs: Sequence[FinishedRun]) -> list[Change]:
    # A run that reached no page, as in an outage, is no first run and takes no place in memory.
    remembered = [run for run in runs[:-1] if run.has_pages][-MEMORY:]
    if not remembered:
        return []
    *older, previous = remembered
    before, known = read_sightings(connection, previous), dict[str, SeenProduct]()
    # Older runs matter only where they differ from the previous one, which is seldom.
    for run in older:
        still_there = {product: last for product, last in known.items() if product in before.products}
        known = still_there | advance(known, read_sightings(connection, run, unlike=previous.id))[0]
    changes = advance(advance(known, before)[0], read_sightings(connection, runs[-1]))[1]
    changes = [change | {"query": runs[-1].title.lower()} for change in changes]
    return sorted(changes, key=lambda one: (one["change"], one["name"], one["url"]))
