"""Analysing stored pages again from their HTML, with what has been taught since. Nothing is fetched."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import islice

from sqlalchemy import ColumnElement, Connection, or_, select, true

from caes_spiders.classify.choice import ON_REQUEST, choose_extractors
from caes_spiders.classify.shops import Shops
from caes_spiders.content.templates import Match, Templates
from caes_spiders.content.templates.sketch import sketch_of
from caes_spiders.extraction.extractors import EXTRACTORS
from caes_spiders.extraction.library import analyse
from caes_spiders.page import Page
from caes_spiders.schema.pages import StoredPage, values_of
from caes_spiders.schema.profile import Profile
from caes_spiders.schema.result import Product, Result, is_doubtful
from caes_spiders.schema.taught import TaughtField
from caes_spiders.store import tables as t
from caes_spiders.store.changes.memories import revise_memories
from caes_spiders.store.database import Database
from caes_spiders.store.lessons import learned_profile, stale
from caes_spiders.store.pages import HAS_HTML, html_of, read_pages, read_templates
from caes_spiders.store.storage import Visit, store_pages
from caes_spiders.store.visits import last_visit

logger = logging.getLogger(__name__)

PAGES_PER_WRITE = 20
# A lesson reaches this many stored pages before its operation returns. A server's job does the rest.
AT_ONCE = 200
EVERY_PAGE = true()


def apply_lesson(
    database: Database,
    base: Profile,
    pages: ColumnElement[bool] = EVERY_PAGE,
    first: ColumnElement[bool] | None = None,
    forgotten: str | None = None,
    at_once: int | None = AT_ONCE,
) -> int:
    """Mark the pages that a lesson may change, analyse the `first` and the latest, and count those."""
    scopes = [pages] if first is None else [pages, first]
    with database.write() as connection:
        for scope in scopes:
            stale.mark_stale(connection, scope, forgotten)
    return analyse_stale(database, base, or_(*scopes), at_once)


def analyse_stale(
    database: Database, base: Profile, pages: ColumnElement[bool] = EVERY_PAGE, limit: int | None = None
) -> int:
    """Replace the results of marked pages, and count them. Any number of processes may do so at once."""
    templates, shops, count = Templates(), Shops(), 0
    with database.read() as reader:
        # The marks are read first, so the profile has every lesson that made one of them.
        waiting = iter(sorted(islice(stale.read_marks(reader, pages).items(), limit)))
        profile = learned_profile(reader, base)
        while marks := dict(islice(waiting, PAGES_PER_WRITE)):
            visits = {}
            for item in read_pages(reader, HAS_HTML, stale.still_marked(marks)):
                try:
                    forgotten = marks[item.id].forgotten
                    visits[item.id] = visit_again(reader, item, templates, shops, profile, forgotten)
                except Exception:
                    logger.exception("%s cannot be analysed again, and stays as it was.", item.url)
            with database.write() as connection:
                count += store_unless_overtaken(connection, visits, marks)
    return count


def store_unless_overtaken(
    connection: Connection, visits: Mapping[int, Visit], marks: Mapping[int, stale.Mark]
) -> int:
    """Store new analyses, but not of a page that was since fetched again, corrected or deleted."""
    # Sites before pages, as a crawl locks them.
    sites = select(t.sites.c.name).where(t.sites.c.name.in_({one.page.site for one in visits.values()}))
    connection.execute(sites.order_by(t.sites.c.name).with_for_update(key_share=True))
    rows = select(t.pages.c.id, t.pages.c.fetched_at).where(
        t.pages.c.id.in_(visits), stale.still_marked(marks)
    )
    kept = {
        row.id: visits[row.id]
        for row in connection.execute(rows.order_by(t.pages.c.key).with_for_update(key_share=True))
        if t.stamp(row.fetched_at) == visits[row.id].page.fetched_at
    }
    if kept:
        store_pages(connection, [*kept.values()], None)
        revise_memories(connection, [visit.page for visit in kept.values()])
    # A page that was fetched meanwhile keeps its mark, as its crawl may have begun before the lesson.
    stale.clear_marks(connection, {i: mark for i, mark in marks.items() if i in kept or i not in visits})
    return len(kept)


def visit_again(
    connection: Connection,
    item: StoredPage,
    templates: Templates,
    shops: Shops,
    profile: Profile,
    forgotten: Collection[str],
) -> Visit:
    """Return a page analysed with the arguments of the run that fetched it, and with no less than it had."""
    page, template, match = parsed_again(connection, item, templates)
    run = last_visit(item.id).with_only_columns(t.visits.c.run_id).scalar_subquery()
    arguments = connection.scalar(select(t.runs.c.arguments).where(t.runs.c.id == run)) or {}
    profile = profile.asking_for(arguments.get("field", []), arguments.get("schema"))
    shop = shops.of(item.site)
    result = analyse(page, item.query, arguments.get("extractors"), profile, match, shop=shop)
    if left_out := extractors_to_keep(item, result, profile):
        result = analyse(page, item.query, result.extractors + left_out, profile, match, shop=shop)
    if shop:
        shop.note_cards(result)
    # Only what was taught on this site may take a field's value away.
    taught = {
        one.name for one in profile.fields if isinstance(one, TaughtField) and one.site in (None, item.site)
    }
    earlier = {name: value for name, value in item.extras.items() if name not in (*forgotten, *taught)}
    extras = earlier | {
        name: value for name, value in result.extras.items() if value is not None or name not in earlier
    }
    own = [name for name in item.extractors if name in extras and name not in result.extractors]
    # Variants that have pages of their own were read by the crawl, and are not in this page's HTML.
    if result.product and item.product and not result.product["variants"]:
        result.product["variants"] = [one for one in item.product["variants"] if one["url"]]
    kept = replace(
        result,
        product=surer_product(item.product, result.product),
        extras=extras,
        extractors=result.extractors + own,
        fields=result.fields if match else item.fields,
    )
    return Visit(replace(item, **values_of(kept)), template=template)


def surer_product(old: Product | None, new: Product | None) -> Product | None:
    """Keep what the crawl settled by the shop's other pages, unless a value was taught or is taught now."""
    if not (old and new and is_doubtful(new)) or 1 in (
        *old["confidence"].values(),
        *new["confidence"].values(),
    ):
        return new
    surer = (
        field for field, confidence in old["confidence"].items() if confidence > new["confidence"][field]
    )
    return old if any(old.get(field) != new.get(field) for field in surer) else new


def extractors_to_keep(old: Result, new: Result, profile: Profile) -> list[str]:
    """Return the extractors that ran before and were not chosen now, less any that a new type rules out."""
    left_out = [name for name in old.extractors if name in EXTRACTORS and name not in new.extractors]
    if old.page_type == new.page_type:
        return left_out
    suited = choose_extractors(left_out, new.page_types, replace(profile, ratings={}))
    return [name for name in left_out if name in suited or name in ON_REQUEST]


def parsed_again(
    connection: Connection, item: StoredPage, templates: Templates
) -> tuple[Page, str, Match | None]:
    """Return a stored page's tree, the id of its template, and its match with that."""
    page = Page(html_of(connection, item), item.url)
    if item.site not in templates.sites:
        templates.load(item.site, read_templates(connection, item.site))
    sketch = sketch_of(page)
    return page, templates.learn(sketch).id, templates.match(page, sketch)
