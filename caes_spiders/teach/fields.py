"""Teaching a field by example: trying it on stored pages, saving it, and taking it back."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, select, true
from typing_extensions import TypedDict

from caes_spiders.fields.asked.built_in import corrected_field, product_value
from caes_spiders.fields.asked.from_examples import checked_on, learn_field
from caes_spiders.fields.asked.taught.reading import MODEL, read_field
from caes_spiders.fields.asked.taught.spans import Spans
from caes_spiders.fields.candidates import load_scorer
from caes_spiders.page import Page
from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.profile import Profile
from caes_spiders.schema.taught import TaughtField
from caes_spiders.store import tables as t
from caes_spiders.store.lessons.fields import is_same_page, read_examples
from caes_spiders.store.lessons.ratings import own_extractors
from caes_spiders.store.pages import html_of, is_at, latest_ids, read_page

# A new example is held against this many of the latest others.
CHECKED_EXAMPLES = 4
TRIED_PAGES = 20


class TriedPage(TypedDict):
    page_id: int
    url: str
    title: str | None
    value: str | None
    was: str | None
    """What the page has under that name now."""


def stored_page(connection: Connection, page: int | str) -> Page:
    item = read_page(connection, page)
    return Page(html_of(connection, item), item.url)


def example_on(
    connection: Connection, page: Page, name: str, value: str, node: int | None = None
) -> TaughtField:
    """Return what a page teaches, held against the field's other stored examples. Nothing is saved."""
    with about("name"):
        if name in own_extractors(connection):
            raise CaesError(f"{name!r} is the name of an extractor of yours. Give the field another.")
    example = learn_field(Spans(page), name, value, node)
    stored = [
        (page_id, one.value)
        for one in fellow_examples(connection, example)
        for page_id in latest_ids(connection, 1, is_at(one.url))
    ]
    others = [
        (Spans(stored_page(connection, page_id)), shown) for page_id, shown in stored[-CHECKED_EXAMPLES:]
    ]
    return checked_on(example, others)


def fellow_examples(connection: Connection, example: TaughtField) -> list[TaughtField]:
    """Return the saved examples of the same field on the same site, less any that this replaces."""
    alike = (one for one in read_examples(connection) if (one.name, one.site) == (example.name, example.site))
    return [one for one in alike if not is_same_page(one.url, example.url)]


def try_example(connection: Connection, base: Profile, example: TaughtField) -> list[TriedPage]:
    """Return what the field would be on the site's latest stored pages, those of the example's type first."""
    examples, scorer = [*fellow_examples(connection, example), example], load_scorer(MODEL, base.models)
    built_in, on_site = corrected_field(example.name), on_sites([example.site])
    kind = connection.scalar(select(t.pages.c.page_type).where(is_at(example.url)))
    ids = [
        *latest_ids(connection, TRIED_PAGES, on_site, t.pages.c.page_type == kind),
        *latest_ids(connection, TRIED_PAGES, on_site),
    ]
    tried = []
    for item in (read_page(connection, page_id) for page_id in list(dict.fromkeys(ids))[:TRIED_PAGES]):
        spans = Spans(Page(html_of(connection, item), item.url))
        found = read_field(examples, spans, scorer)
        value = (
            (product_value(examples, found, spans) if built_in else found.candidate.value) if found else None
        )
        was = dict(item.product or {}).get(built_in) if built_in else item.extras.get(example.name)
        tried.append(
            TriedPage(
                page_id=item.id,
                url=item.url,
                title=item.title,
                value=value,
                was=None if was is None else str(was),
            )
        )
    return tried


def on_sites(sites: Iterable[str | None]) -> ColumnElement[bool]:
    """An example with no site holds on all."""
    listed = set(sites)
    return true() if None in listed else t.pages.c.site.in_(listed)
