"""Deleting what is stored."""

from datetime import datetime

from sqlalchemy import Connection, delete, exists

from caes_spiders.errors import CaesError
from caes_spiders.knowledge import tables as t
from caes_spiders.knowledge.runs import ACTIVE, read_run
from caes_spiders.knowledge.visits import forget_unvisited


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


def delete_site(connection: Connection, site: str) -> int:
    """Delete a site's pages and templates. Its place on a list stays. Return the number of pages."""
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
