"""Deleting what is stored, and analysing it again with newer models."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice

from sqlalchemy import Connection, delete, exists

from caes_spiders.analysis.templates import Templates
from caes_spiders.analysis.templates.sketch import sketch_of
from caes_spiders.errors import CaesError
from caes_spiders.knowledge import tables as t
from caes_spiders.knowledge.database import Database
from caes_spiders.knowledge.pages import read_html, read_pages, read_templates
from caes_spiders.knowledge.runs import ACTIVE, read_run
from caes_spiders.knowledge.storage import Visit, store_pages
from caes_spiders.knowledge.visits import forget_unvisited
from caes_spiders.library import analyse
from caes_spiders.page import Page
from caes_spiders.profile import Profile
from caes_spiders.schema.pages import values_of

PAGES_PER_WRITE = 20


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


def analyse_again(database: Database, profile: Profile, site: str | None = None) -> Iterator[int]:
    """Replace stored results with new ones from the stored HTML. Yield each finished batch's size."""
    templates = Templates()
    with database.read() as reader:
        items = read_pages(reader, *([t.pages.c.site == site] if site else []))
        while batch := list(islice(items, PAGES_PER_WRITE)):
            stored = []
            for item in batch:
                page = Page(read_html(reader, item.id), item.url)
                if item.site not in templates.sites:
                    templates.load(item.site, read_templates(reader, item.site))
                sketch = sketch_of(page)
                template = templates.learn(sketch)
                result = analyse(page, item.query, None, profile, templates.match(page, sketch))
                # What was asked for, or came from the user's own extractors, is not found again by default.
                kept = replace(result, contacts=item.contacts, extras=item.extras | result.extras)
                stored.append(Visit(replace(item, **values_of(kept)), template=template.id))
            with database.write() as connection:
                store_pages(connection, stored, None)
            yield len(stored)
