"""Reading stored pages: as they are today, and as runs saw them."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, exists, select

from caes_spiders.offers.product_urls import link_key
from caes_spiders.schema.errors import NotStoredError
from caes_spiders.schema.pages import StoredPage
from caes_spiders.schema.result import Attribute
from caes_spiders.schema.stored import from_stored
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import in_batches
from caes_spiders.store.compression import dictionary_of, unpack
from caes_spiders.store.identities import products_at
from caes_spiders.store.packing import PACKED_RESULT, unpack_result
from caes_spiders.text.urls import page_key

PAGES_PER_READ = 200
# Pages that were imported have none.
HAS_HTML = exists().where(t.page_sources.c.page_id == t.pages.c.id)
IS_LATEST = (t.results.c.page_id == t.pages.c.id) & (t.results.c.digest == t.pages.c.result_digest)


class Validators(NamedTuple):
    """The headers by which a server can tell that a page has not changed."""

    etag: str | None = None
    last_modified: str | None = None
    variant: str | None = None
    """The request headers that may have chosen this version of the page: their names, and a digest."""


NO_VALIDATORS = Validators()


class StoredCopy(NamedTuple):
    validators: Validators
    html: str


def read_pages(connection: Connection, *conditions: ColumnElement[bool]) -> Iterator[StoredPage]:
    """Yield the pages that meet the conditions, holding only a few in memory."""
    page = t.pages.c
    stored = select(page.id, page.fetched_at, page.differences, *PACKED_RESULT).join(t.results, IS_LATEST)
    statement, last = stored.where(*conditions).order_by(page.id).limit(PAGES_PER_READ), 0
    while rows := connection.execute(statement.where(page.id > last)).all():
        for row in rows:
            own = {"id": row.id, "fetched_at": t.stamp(row.fetched_at)}
            yield from_stored(StoredPage, unpack_result(row) | (row.differences or {}) | own)
        if len(rows) < PAGES_PER_READ:
            break
        last = rows[-1].id


def page_attributes(connection: Connection, page_ids: Collection[int]) -> dict[int, list[Attribute]]:
    latest = select(t.pages.c.id, *PACKED_RESULT).join(t.results, IS_LATEST)
    return {
        row.id: unpack_result(row).get("attributes", [])
        for batch in in_batches(page_ids, PAGES_PER_READ)
        for row in connection.execute(latest.where(t.pages.c.id.in_(batch)))
    }


def is_at(*urls: str | None) -> ColumnElement[bool]:
    """Return the condition that a page has one of these URLs, whatever their tracking parameters."""
    return t.pages.c.key.in_([page_key(url) for url in urls if url])


def read_page(connection: Connection, page: int | str) -> StoredPage:
    """Return a stored page by its id or its URL."""
    named = t.pages.c.id == page if isinstance(page, int) else is_at(page)
    found = next(read_pages(connection, named), None)
    if found is None and isinstance(page, str):
        found = product_page_at(connection, page)
    if found is None:
        raise NotStoredError(f"The page {page} is not stored. Crawl it first.")
    return found


def product_page_at(connection: Connection, url: str) -> StoredPage | None:
    """Return the latest product page that has this URL in another spelling, as its offers may show it."""
    own = t.offers.c.product.in_(products_at(connection, [url])), ~t.offers.c.listed
    pages = [
        page
        for page in read_pages(connection, t.pages.c.id.in_(select(t.offers.c.page_id).where(*own)))
        if link_key(url) in map(link_key, filter(None, (page.url, page.canonical_url, *page.redirected_from)))
    ]
    return max(pages, key=lambda page: page.fetched_at, default=None)


def latest_pages(connection: Connection, limit: int) -> list[StoredPage]:
    """Return the pages that were fetched last, the latest first."""
    pages = read_pages(connection, t.pages.c.id.in_(latest_ids(connection, limit)))
    return sorted(pages, key=lambda page: page.fetched_at, reverse=True)


def latest_ids(connection: Connection, limit: int, *conditions: ColumnElement[bool]) -> Sequence[int]:
    """Return the ids of the pages that were fetched last, of those that can be analysed again."""
    pages = select(t.pages.c.id).where(HAS_HTML, *conditions)
    return connection.scalars(pages.order_by(t.pages.c.fetched_at.desc(), t.pages.c.id).limit(limit)).all()


def run_pages(
    connection: Connection, run_id: int, limit: int | None = None, offset: int = 0, *, by_rank: bool = False
) -> Iterator[StoredPage]:
    """Yield a run's pages as it saw them, in their order of arrival, which a running crawl only adds to."""
    order = [t.visits.c.rank.nulls_last()] if by_rank else []
    chosen = select(t.visits).where(t.visits.c.run_id == run_id).order_by(*order, t.visits.c.position)
    return visited_pages(connection, chosen.limit(limit).offset(offset))


def earlier_visits(connection: Connection, page_id: int, limit: int) -> list[StoredPage]:
    """Return a page as the last runs saw it, the latest first."""
    chosen = select(t.visits).where(t.visits.c.page_id == page_id).order_by(t.visits.c.run_id.desc())
    return list(visited_pages(connection, chosen.limit(limit)))


def run_sites(connection: Connection, run_id: int) -> list[str]:
    sites = select(t.pages.c.site).join(t.visits).where(t.visits.c.run_id == run_id).distinct()
    return sorted(connection.scalars(sites))


def page_in_run(connection: Connection, page_id: int, run_id: int) -> StoredPage:
    """Return a page as one run saw it."""
    chosen = select(t.visits).where(t.visits.c.page_id == page_id, t.visits.c.run_id == run_id)
    if found := next(visited_pages(connection, chosen), None):
        return found
    raise NotStoredError(f"Run {run_id} has no page {page_id}.")


def runs_of_page(connection: Connection, page_id: int, limit: int) -> dict[int, str]:
    """Return when each of the last runs that have a page fetched it, the latest first."""
    visits = select(t.visits.c.run_id, t.visits.c.fetched_at).where(t.visits.c.page_id == page_id)
    rows = connection.execute(visits.order_by(t.visits.c.run_id.desc()).limit(limit))
    return {row.run_id: t.stamp(row.fetched_at) for row in rows}


def visited_pages(connection: Connection, visits: Select[Any]) -> Iterator[StoredPage]:
    for visit in connection.execute(visits).all():
        saw = (t.results.c.page_id == visit.page_id, t.results.c.digest == visit.result_digest)
        if row := connection.execute(select(*PACKED_RESULT).where(*saw)).first():
            own = {"id": visit.page_id, "rank": visit.rank, "fetched_at": t.stamp(visit.fetched_at)}
            yield from_stored(StoredPage, unpack_result(row) | (visit.differences or {}) | own)


def read_copy(connection: Connection, url: str) -> StoredCopy | None:
    """Return a stored page that its server can be asked about."""
    stored = select(t.pages.c.id, t.pages.c.etag, t.pages.c.last_modified, t.pages.c.variant).where(
        t.pages.c.key == page_key(url)
    )
    page_id, *validators = connection.execute(stored).first() or (0,)
    html = any(validators) and read_html(connection, page_id)
    return StoredCopy(Validators(*validators), html) if html else None


def read_html(connection: Connection, page_id: int) -> str:
    source = select(t.page_sources.c.html, dictionary_of(t.page_sources)).filter_by(page_id=page_id)
    row = connection.execute(source).first()
    return unpack(row.html, row.dictionary).decode() if row else ""


def html_of(connection: Connection, page: StoredPage) -> str:
    """Return a page's HTML, for a job that cannot be done without."""
    if html := read_html(connection, page.id):
        return html
    raise NotStoredError(
        f"The page {page.url} is stored without its HTML, as imported ones are. Crawl it first."
    )


def read_templates(connection: Connection, site: str) -> list[dict[str, Any]]:
    return connection.scalar(select(t.sites.c.templates).where(t.sites.c.name == site)) or []
