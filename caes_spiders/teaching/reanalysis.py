"""Analysing stored pages again from their HTML, with what has been taught since. Nothing is fetched."""

from collections.abc import Collection
from dataclasses import replace
from itertools import islice

from sqlalchemy import ColumnElement, Connection, func, select

from caes_spiders.analysis.templates import Match, Templates
from caes_spiders.analysis.templates.sketch import sketch_of
from caes_spiders.knowledge import tables as t
from caes_spiders.knowledge.database import Database
from caes_spiders.knowledge.lessons import learned_profile
from caes_spiders.knowledge.pages import HAS_HTML, html_of, latest_ids, read_pages, read_templates
from caes_spiders.knowledge.storage import Visit, store_pages
from caes_spiders.library import analyse
from caes_spiders.page import Page
from caes_spiders.profile import Profile
from caes_spiders.schema.pages import StoredPage, values_of

PAGES_PER_WRITE = 20
# What is taught reaches this many stored pages at once, the latest first. `caes reanalyse` does the rest.
AT_ONCE = 200


def analyse_again(
    database: Database, base: Profile, *conditions: ColumnElement[bool], forgotten: Collection[str] = ()
) -> int:
    """Replace the results of the pages that meet the conditions, less the `forgotten` fields. Count them."""
    templates, count = Templates(), 0
    with database.read() as reader:
        profile, items = learned_profile(reader, base), read_pages(reader, HAS_HTML, *conditions)
        while batch := list(islice(items, PAGES_PER_WRITE)):
            visits = [visit_again(reader, item, templates, profile, forgotten) for item in batch]
            with database.write() as connection:
                store_pages(connection, visits, None)
            count += len(visits)
    return count


def apply_to_latest(
    database: Database, base: Profile, *conditions: ColumnElement[bool], forgotten: Collection[str] = ()
) -> int:
    """Analyse the latest of those pages again. Return how many are left as they were."""
    with database.read() as connection:
        latest = latest_ids(connection, AT_ONCE, *conditions)
        total = connection.scalar(select(func.count(t.pages.c.id)).where(HAS_HTML, *conditions)) or 0
    return (
        total - analyse_again(database, base, t.pages.c.id.in_(latest), forgotten=forgotten) if latest else 0
    )


def visit_again(
    connection: Connection,
    item: StoredPage,
    templates: Templates,
    profile: Profile,
    forgotten: Collection[str],
) -> Visit:
    page, template, match = parsed_again(connection, item, templates)
    result = analyse(page, item.query, None, profile, match)
    # What a crawl was asked for, or took from the user's own extractors, is not found again by default.
    extras = {name: value for name, value in item.extras.items() if name not in forgotten} | result.extras
    own = [name for name in item.extractors if name in extras and name not in result.extractors]
    kept = replace(result, contacts=item.contacts, extras=extras, extractors=result.extractors + own)
    return Visit(replace(item, **values_of(kept)), template=template)


def parsed_again(
    connection: Connection, item: StoredPage, templates: Templates
) -> tuple[Page, str, Match | None]:
    """Return a stored page's tree, the id of its template, and its match with that."""
    page = Page(html_of(connection, item), item.url)
    if item.site not in templates.sites:
        templates.load(item.site, read_templates(connection, item.site))
    sketch = sketch_of(page)
    return page, templates.learn(sketch).id, templates.match(page, sketch)
