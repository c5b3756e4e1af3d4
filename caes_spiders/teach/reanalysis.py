"""Analysing stored pages again from their HTML, with what has been taught since. Nothing is fetched."""

from collections.abc import Collection
from dataclasses import replace
from itertools import islice

from sqlalchemy import ColumnElement, Connection, func, select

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
from caes_spiders.store.lessons import learned_profile
from caes_spiders.store.pages import HAS_HTML, html_of, latest_ids, read_pages, read_templates
from caes_spiders.store.storage import Visit, store_pages
from caes_spiders.store.visits import last_visit

PAGES_PER_WRITE = 20
# What is taught reaches this many stored pages at once, the latest first. `caes reanalyse` does the rest.
AT_ONCE = 200


def analyse_again(
    database: Database, base: Profile, *conditions: ColumnElement[bool], forgotten: Collection[str] = ()
) -> int:
    """Replace the results of the pages that meet the conditions, less the `forgotten` fields. Count them."""
    templates, shops, count = Templates(), Shops(), 0
    with database.read() as reader:
        profile, items = learned_profile(reader, base), read_pages(reader, HAS_HTML, *conditions)
        while batch := list(islice(items, PAGES_PER_WRITE)):
            visits = [visit_again(reader, item, templates, shops, profile, forgotten) for item in batch]
            with database.write() as connection:
                store_pages(connection, visits, None)
                revise_memories(connection, [visit.page for visit in visits])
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
