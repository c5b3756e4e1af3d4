"""Writing pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import zstandard
from sqlalchemy import Connection, delete, select, update

from caes_spiders.schema.pages import CrawledPage, values_of
from caes_spiders.schema.stored import to_stored
from caes_spiders.store import tables as t
from caes_spiders.store.contents import Row, category_rows, data_rows, media_rows
from caes_spiders.store.database import add, amend, insert_for, rows_among, upsert
from caes_spiders.store.entities import write_mentions
from caes_spiders.store.history import history_rows
from caes_spiders.store.index import index_pages
from caes_spiders.store.packing import result_digest
from caes_spiders.store.pages import NO_VALIDATORS, Validators, read_pages
from caes_spiders.store.visits import retire_pages, revise_visits, write_visits
from caes_spiders.text.urls import page_key


@dataclass(frozen=True)
class Visit:
    """What is stored of a fetched page."""

    page: CrawledPage
    packed_html: bytes = b""
    """Empty where only the result is at hand. The stored HTML then stays for as long as it gives that."""
    template: str | None = None
    site_templates: list[dict[str, Any]] | None = None
    validators: Validators = NO_VALIDATORS


def pack_html(html: str) -> bytes:
    return zstandard.compress(html.encode("utf-8", "replace"), 1)


def store_pages(connection: Connection, visits: Sequence[Visit], run_id: int | None) -> None:
    """Add pages or update them. With no run they were only analysed again, which is no change of theirs."""
    # In one order, so that two workers cannot each hold a row that the other needs.
    by_key = dict(sorted({page_key(visit.page.url): visit for visit in visits}.items()))
    write_sites(connection, visits)
    earlier = {page.id: page for page in read_pages(connection, t.pages.c.key.in_(by_key))}
    by_id = dict(zip(write_page_rows(connection, by_key), by_key.values(), strict=True))
    pages = {page_id: visit.page for page_id, visit in by_id.items()}
    write_properties(connection, pages)
    unchanged = {i for i, old in earlier.items() if run_id and is_unchanged(old, pages[i])}
    write_contents(connection, {i: page for i, page in pages.items() if i not in unchanged})
    if run_id is None:
        revise_visits(connection, pages)
    else:
        write_visits(connection, pages, run_id)
        forget_html(connection, [i for i in earlier if i not in unchanged and not by_id[i].packed_html])
        write_responses(connection, by_id, run_id)
        add(connection, t.history, [row for i, old in earlier.items() for row in history_rows(old, pages[i])])
    apply_labels(connection, list(by_key))


def is_unchanged(old: CrawledPage, new: CrawledPage) -> bool:
    return result_digest(values_of(old, CrawledPage)) == result_digest(values_of(new, CrawledPage))


def forget_html(connection: Connection, page_ids: Sequence[int]) -> None:
    """Delete HTML that is older than its page's result, which a new analysis would bring back."""
    if page_ids:
        connection.execute(delete(t.page_sources).where(t.page_sources.c.page_id.in_(page_ids)))


def write_responses(connection: Connection, visits: Mapping[int, Visit], run_id: int) -> None:
    """Store what the servers answered: the HTML, its validators, and which addresses led elsewhere."""
    fetched = {page_id: visit for page_id, visit in visits.items() if visit.packed_html}
    upsert(
        connection, t.page_sources, [{"page_id": i, "html": one.packed_html} for i, one in fetched.items()]
    )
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


def write_properties(connection: Connection, pages: Mapping[int, CrawledPage]) -> None:
    results, texts = [], []
    for page_id, page in pages.items():
        values = values_of(page, CrawledPage)
        texts.append({"page_id": page_id, "text": values.pop("text"), "markdown": values.pop("markdown")})
        results.append({"page_id": page_id, "result": to_stored(values)})
    upsert(connection, t.properties, results)
    upsert(connection, t.page_texts, texts)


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
