"""Deleting what is stored."""

from datetime import datetime
from itertools import pairwise

from sqlalchemy import ColumnElement, Connection, delete, exists, select

from caes_spiders.schema.errors import CaesError
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import in_batches
from caes_spiders.store.changed_products import note_changed
from caes_spiders.store.index import unindex
from caes_spiders.store.page_sources import forget_deleted_sources
from caes_spiders.store.runs import ACTIVE, read_run
from caes_spiders.store.visits import forget_unvisited, forget_versions
from caes_spiders.text.urls import host_named, is_listed, site_named

# A watch keeps this many of its latest runs, whatever they found.
LATEST_RUNS = 24


def thin_runs(connection: Connection, series_id: int, after: int) -> None:
    """Delete a watch's older runs that found nothing, but for its first and those just before a change."""
    run = t.runs.c
    ids = connection.scalars(select(run.id).filter_by(series_id=series_id).order_by(run.id)).all()
    changing = set(connection.scalars(select(t.changes.c.run_id).filter_by(series_id=series_id).distinct()))
    alerting = set(
        connection.scalars(select(t.alerts.c.run_id).join(t.runs).where(run.series_id == series_id))
    )
    for run_id, following in pairwise(ids[1 : 1 - LATEST_RUNS]):
        if run_id > after and run_id not in alerting and changing.isdisjoint((run_id, following)):
            page_ids = connection.scalars(select(t.visits.c.page_id).filter_by(run_id=run_id)).all()
            connection.execute(delete(t.runs).filter_by(id=run_id))
            for batch in in_batches(page_ids):
                forget_versions(connection, batch)


def delete_pages(connection: Connection, which: ColumnElement[bool]) -> int:
    unindex(connection, which)
    return connection.execute(delete(t.pages).where(which)).rowcount


def delete_run(connection: Connection, run_id: int) -> int:
    """Delete a run, and the pages that no other run has. Return their number."""
    if read_run(connection, run_id)["status"] in ACTIVE:
        raise CaesError(f"Run {run_id} is still going. Stop it first.")
    of_page = t.visits.c.page_id == t.pages.c.id
    only_here = exists().where(of_page, t.visits.c.run_id == run_id) & ~exists().where(
        of_page, t.visits.c.run_id != run_id
    )
    note_changed(connection, t.offers.c.page_id.in_(select(t.visits.c.page_id).filter_by(run_id=run_id)))
    count = delete_pages(connection, only_here)
    connection.execute(delete(t.runs).where(t.runs.c.id == run_id))
    forget_unvisited(connection)
    forget_deleted_sources(connection)
    return count


def delete_site(connection: Connection, name: str) -> int:
    """Delete a site's pages and templates, or only the pages of the host that is named. Count the pages."""
    note_changed(connection, t.offers.c.page_id.in_(select(t.pages.c.id).filter_by(site=site_named(name))))
    if (host := host_named(name)) != (site := site_named(name)):
        pages = connection.execute(select(t.pages.c.id, t.pages.c.url).filter_by(site=site)).all()
        doomed = in_batches([page.id for page in pages if is_listed(page.url, {host})])
        count = sum(delete_pages(connection, t.pages.c.id.in_(batch)) for batch in doomed)
    else:
        # Its series begin anew, or their next runs would call all its offers new.
        knowing = select(t.known.c.series_id).filter_by(site=site)
        connection.execute(t.series.update().where(t.series.c.id.in_(knowing)).values(unread=None))
        for table in (t.known, t.changes):
            connection.execute(delete(table).where(table.c.site == site))
        count = delete_pages(connection, t.pages.c.site == site)
        connection.execute(delete(t.sites).where(t.sites.c.name == site))
    forget_deleted_sources(connection)
    return count


def delete_before(connection: Connection, time: datetime) -> int:
    """Delete the pages, runs and history from before a time. Return the number of pages."""
    note_changed(connection)
    count = delete_pages(connection, t.pages.c.fetched_at < time)
    for column in (t.visits.c.fetched_at, t.history.c.changed_at, t.changes.c.found_at, t.runs.c.seen_at):
        connection.execute(delete(column.table).where(column < time))
    connection.execute(delete(t.sites).where(~exists().where(t.pages.c.site == t.sites.c.name)))
    forget_unvisited(connection)
    forget_deleted_sources(connection)
    return count
