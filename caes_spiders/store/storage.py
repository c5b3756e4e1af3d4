"""Writing pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, select, update

from caes_spiders.schema.pages import CrawledPage, values_of
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import add, amend, insert_for, rows_among, upsert
from caes_spiders.store.compression import Packer, forget_dictionaries
from caes_spiders.store.contents import Row, category_rows, data_rows, media_rows
from caes_spiders.store.entities import write_mentions
from caes_spiders.store.history import history_rows
from caes_spiders.store.index import index_pages
from caes_spiders.store.packing import result_digest
from caes_spiders.store.page_sources import write_sources
from caes_spiders.store.pages import NO_VALIDATORS, Validators, read_pages
from caes_spiders.store.visits import retire_pages, revise_visits, write_results, write_visits
from caes_spiders.text.urls import page_key


@dataclass(frozen=True)
class Visit:
    """What is stored of a fetched page."""

    page: CrawledPage
    html: str = ""
    """Empty where only the result is at hand. The stored HTML then stays for as long as it gives that."""
    template: str | None = None
    site_templates: list[dict[str, Any]] | None = None
    validators: Validators = NO_VALIDATORS


def store_pages(connection: Connection, visits: Sequence[Visit], run_id: int | None) -> None:
    """Add pages or update them. With no run they were only analysed again, which is no change of theirs."""
    # In one order, so that two workers cannot each hold a row that the other needs.
    by_key = dict(sorted({page_key(visit.page.url): visit for visit in visits}.items()))
    write_sites(connection, visits)
    known = {row.id: row.result_digest for row in rows_among(connection, t.pages.c.key, by_key)}
    by_id = dict(zip(write_page_rows(connection, by_key), by_key.values(), strict=True))
    pages = {page_id: visit.page for page_id, visit in by_id.items()}
    packer = Packer(connection)
    write_sources(packer, pages, {page_id: visit.html for page_id, visit in by_id.items() if visit.html})
    results = write_results(packer, pages)
    changed = {i: page for i, page in pages.items() if known.get(i) != results[i]["result_digest"]}
    write_contents(connection, changed)
    if run_id is None:
        revise_visits(connection, pages, results)
    else:
        write_visits(connection, pages, results, run_id)
        earlier = list(read_pages(connection, t.pages.c.id.in_(changed.keys() & known.keys())))
        add(connection, t.history, [row for old in earlier for row in history_rows(old, pages[old.id])])
        forget_html(connection, [old.id for old in earlier if outdates_html(by_id[old.id], old)])
        write_responses(connection, by_id, run_id)
    for page_id, result in results.items():
        result["differences"] = (result["differences"] or {}) | {"rank": pages[page_id].rank}
    amend(connection, t.pages, results)
    apply_labels(connection, list(by_key))
    if known:
        forget_dictionaries(connection, known)


def outdates_html(visit: Visit, old: CrawledPage) -> bool:
    before, after = (values_of(page, CrawledPage) for page in (old, visit.page))
    return not visit.html and result_digest(before) != result_digest(after)


def forget_html(connection: Connection, page_ids: Sequence[int]) -> None:
    """Delete HTML that is older than its page's result, which a new analysis would bring back."""
    if page_ids:
        connection.execute(delete(t.page_sources).where(t.page_sources.c.page_id.in_(page_ids)))


def write_responses(connection: Connection, visits: Mapping[int, Visit], run_id: int) -> None:
    """Store what the servers answered besides the HTML: its validators, and which URLs led elsewhere."""
    fetched = {page_id: visit for page_id, visit in visits.items() if visit.html}
    amend(connection, t.pages, {i: visit.validators._asdict() for i, visit in fetched.items()})
    connection.execute(update(t.pages).where(t.pages.c.id.in_(visits)).values(gone=False))
    retire_pages(connection, [url for visit in visits.values() for url in visit.page.redirected_from], run_id)


def write_sites(connection: Connection, visits: Sequence[Visit]) -> None:
    by_site = sorted({visit.page.site: visit.site_templates for visit in visits}.items())
    upsert(connection, t.sites, [{"name": site, "templates": known} for site, known in by_site if known])
    upsert(connection, t.sites, [{"name": site} for site, known in by_site if not known])


def write_page_rows(connection: Connection, by_key: Mapping[str, Visit]) -> list[int]:
    """Return the pages' ids. Only a new page is inserted, since even a refused insert uses up a number."""
    rows = {key: page_row(visit) for key, visit in by_key.items()}
    known = {row.key for row in rows_among(connection, t.pages.c.key, rows)}
    new = [
        row | {"key": key, "first_seen_at": row["fetched_at"]}
        for key, row in rows.items()
        if key not in known
    ]
    if new:
        connection.execute(insert_for(connection, t.pages).on_conflict_do_nothing(), new)
    ids = {row.key: row.id for row in rows_among(connection, t.pages.c.key, rows)}
    # This also locks the pages, so that two crawls that have the same one write it in turn.
    amend(connection, t.pages, {ids[key]: row for key, row in rows.items()})
    return [ids[key] for key in by_key]


def page_row(visit: Visit) -> Row:
    page = visit.page
    row = {name: getattr(page, name) for name in ("url", "site", "title", "page_type", "topic", "quality")}
    certainty = max(page.page_types.values(), default=0)
    return row | {
        "template": visit.template,
        "certainty": certainty,
        "fetched_at": t.stored_time(page.fetched_at),
    }


def write_contents(connection: Connection, pages: Mapping[int, CrawledPage]) -> None:
    """Replace the rows that make the pages' data, pictures, categories and words searchable."""
    whence = {i: {"page_id": i, "extracted_at": t.stored_time(page.fetched_at)} for i, page in pages.items()}
    data: list[Row] = [row | whence[i] for i, page in pages.items() for row in data_rows(page)]
    names = {row["extractor"] for row in data}.union(*(page.extractors for page in pages.values()))
    upsert(connection, t.extractors, [{"name": name} for name in sorted(names)])
    for table in (t.media, t.categories, t.data):
        connection.execute(delete(table).where(table.c.page_id.in_(pages)))
    for table, rows_of in ((t.media, media_rows), (t.categories, category_rows)):
        add(connection, table, [row | {"page_id": i} for i, page in pages.items() for row in rows_of(page)])
    add(connection, t.data, data)
    write_mentions(connection, pages)
    index_pages(connection, pages)


def apply_labels(connection: Connection, keys: Sequence[str]) -> None:
    """Let a correction that was made while the crawl was running stand in searches and rankings."""
    for label in connection.execute(select(t.labels).where(t.labels.c.key.in_(keys))).all():
        value = None if label.value == "none" else label.value
        connection.execute(update(t.pages).where(t.pages.c.key == label.key).values({label.kind: value}))
