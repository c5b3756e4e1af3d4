"""Deleting what is stored."""

from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, exists, select

from caes_spiders.schema.errors import CaesError
from caes_spiders.store import tables as t
from caes_spiders.store.runs import ACTIVE, read_run
from caes_spiders.store.visits import forget_unvisited
from caes_spiders.text.urls import host_named, is_listed, site_named


def delete_run(connection: Connection, run_id: int) -> int:
    """Delete a run, and the pages that no other run has. Return their number."""
    if read_run(connection, run_id)["status"] in ACTIVE:
        raise CaesError(f"Run {run_id} is still going. Stop it first.")
    of_page = t.visits.c.page_id == t.pages.c.id
    only_here = exists().where(of_page, t.visits.c.run_id == run_id) & ~exists().where(
        of_page, t.visits.c.run_id != run_id
    )
    count = connection.execute(delete(t.pages).where(only_here)).rowcount
    connection.execute(delete(t.runs).where(t.runs.c.id == run_id))
    forget_unvisited(connection)
    return count


def delete_site(connection: Connection, name: str) -> int:
    """Delete a site's pages and templates, or only the pages of the host that is named. Count the pages."""
    if (host := host_named(name)) != (site := site_named(name)):
        pages = connection.execute(select(t.pages.c.id, t.pages.c.url).filter_by(site=site)).all()
        if doomed := [{"page_id": page.id} for page in pages if is_listed(page.url, {host})]:
            connection.execute(delete(t.pages).where(t.pages.c.id == bindparam("page_id")), doomed)
        return len(doomed)
    count = connection.execute(delete(t.pages).where(t.pages.c.site == site)).rowcount
    connection.execute(delete(t.sites).where(t.sites.c.name == site))
    return count


def delete_before(connection: Connection, time: datetime) -> int:
    """Delete the pages, runs and history from before a time. Return the number of pages."""
    count = connection.execute(delete(t.pages).where(t.pages.c.fetched_at < time)).rowcount
    for column in (t.visits.c.fetched_at, t.history.c.changed_at, t.runs.c.seen_at):
        connection.execute(delete(column.table).where(column < time))
    connection.execute(delete(t.sites).where(~exists().where(t.pages.c.site == t.sites.c.name)))
    forget_unvisited(connection)
    return count
