"""Reading the stored changes."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import get_args

from sqlalchemy import ColumnElement, Connection, func, select

from caes_spiders.schema.change import Change, Kind
from caes_spiders.schema.errors import CaesError, about
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import rows_among, unindexed
from caes_spiders.store.changes.series import series_named
from caes_spiders.store.search.query import read_period
from caes_spiders.text.urls import site_named

KINDS = [kind for kind in get_args(Kind) if kind not in ("below", "undercut")]


@dataclass(frozen=True)
class ChangeFilters:
    query: str | None = None
    """A watch's name, a run's words, or its title."""
    kind: str | None = None
    site: str | None = None
    since: str | None = None
    until: str | None = None
    run: int | None = None
    last: bool = False
    """Only the last run of each query or watch."""


def find_changes(
    connection: Connection, filters: ChangeFilters | None = None, limit: int | None = None, offset: int = 0
) -> list[Change]:
    """Return changes, those of the latest run first."""
    filters = filters or ChangeFilters()
    # One run's changes were all found at once.
    order = [] if filters.run else [t.changes.c.found_at.desc()]
    found = (
        select(t.changes).where(*conditions_of(connection, filters)).order_by(*order, t.changes.c.id.desc())
    )
    return [row.change | {"run": row.run_id} for row in connection.execute(found.limit(limit).offset(offset))]


def offer_changes(connection: Connection, run_id: int, keys: Collection[str]) -> list[Change]:
    rows = rows_among(connection, t.changes.c.key, keys, unindexed(t.changes.c.run_id) == run_id)
    return [row.change | {"run": run_id} for row in sorted(rows, key=lambda row: -row.id)]


def count_changes(connection: Connection, filters: ChangeFilters) -> int:
    return (
        connection.scalar(select(func.count(t.changes.c.id)).where(*conditions_of(connection, filters))) or 0
    )


def conditions_of(connection: Connection, filters: ChangeFilters) -> list[ColumnElement[bool]]:
    if filters.kind and filters.kind not in KINDS:
        with about("kind"):
            raise CaesError(f"Unknown kind of change {filters.kind[:40]!r}: choose from {', '.join(KINDS)}.")
    change = t.changes.c
    conditions = [
        column == value
        for column, value in ((change.kind, filters.kind), (change.run_id, filters.run))
        if value
    ]
    if filters.query:
        with about("q"):
            conditions.append(change.series_id.in_(series_named(connection, filters.query)))
    if filters.site:
        with about("site"):
            conditions.append(change.site == site_named(filters.site))
    if filters.since:
        with about("since"):
            conditions.append(change.found_at >= read_period(filters.since)[0])
    if filters.until:
        with about("until"):
            conditions.append(change.found_at < read_period(filters.until)[1])
    if filters.last:
        conditions.append(change.run_id.in_(select(t.series.c.compared_run)))
    return conditions
