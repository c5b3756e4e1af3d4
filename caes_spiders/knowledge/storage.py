"""Writing pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import zstandard
from sqlalchemy import Connection, delete, select, update

from caes_spiders.knowledge import tables as t
from caes_spiders.knowledge.contents import category_rows, data_rows, media_rows
from caes_spiders.knowledge.database import add, insert_for, upsert
from caes_spiders.knowledge.history import history_rows
from caes_spiders.knowledge.index import index_pages
from caes_spiders.knowledge.offers import write_offers
from caes_spiders.knowledge.pages import read_pages
from caes_spiders.page.urls import page_key
from caes_spiders.schema.pages import CrawledPage, values_of
from caes_spiders.schema.stored import to_stored


@dataclass(frozen=True)
class Visit:
    """What is stored of a fetched page."""

    page: CrawledPage
    packed_html: bytes = b""
    template: str | None = None
    site_templates: list[dict[str, Any]] | None = None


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
    write_results(connection, pages)
    write_contents(connection, pages)
    write_offers(connection, pages, list(earlier), run_id)
    if run_id is not None:
        upsert(
            connection, t.page_sources, [{"page_id": i, "html": one.packed_html} for i, one in by_id.items()]
        )
        upsert(
            connection,
            t.visits,
            [{"run_id": run_id, "page_id": i, "rank": one.rank} for i, one in pages.items()],
        )
        add(connection, t.history, [row for i, old in earlier.items() for row in history_rows(old, pages[i])])
    apply_labels(connection, list(earlier))


def write_sites(connection: Connection, visits: Sequence[Visit]) -> None:
    by_site = sorted({visit.page.site: visit.site_templates for visit in visits}.items())
    upsert(connection, t.sites, [{"name": site, "templates": known} for site, known in by_site if known])
    upsert(connection, t.sites, [{"name": site} for site, known in by_site if not known])


def write_page_rows(connection: Connection, by_key: Mapping[str, Visit]) -> list[int]:
    rows = [
        {
            name: getattr(visit.page, name)
            for name in ("url", "site", "title", "page_type", "topic", "quality")
        }
        | {
            "key": key,
            "template": visit.template,
            "certainty": max(visit.page.page_types.values(), default=0),
        }
        | dict.fromkeys(("first_seen_at", "fetched_at"), t.stored_time(visit.page.fetched_at))
        for key, visit in by_key.items()
    ]
    statement = insert_for(connection, t.pages)
    changes = {name: statement.excluded[name] for name in rows[0] if name != "first_seen_at"}
    connection.execute(statement.on_conflict_do_update(index_elements=["key"], set_=changes), rows)
    known = connection.execute(select(t.pages.c.key, t.pages.c.id).where(t.pages.c.key.in_(by_key)))
    ids = {row.key: row.id for row in known}
    return [ids[key] for key in by_key]


def write_results(connection: Connection, pages: Mapping[int, CrawledPage]) -> None:
    results, texts = [], []
    for page_id, page in pages.items():
        values = values_of(page, CrawledPage)
        texts.append({"page_id": page_id, "text": values.pop("text"), "markdown": values.pop("markdown")})
        results.append({"page_id": page_id, "result": to_stored(values)})
    upsert(connection, t.properties, results)
    upsert(connection, t.page_texts, texts)


def write_contents(connection: Connection, pages: Mapping[int, CrawledPage]) -> None:
    """Replace the rows that make the pages' data, pictures, categories and words searchable."""
    names = {name for page in pages.values() for name in (*page.extractors, *page.extras)}
    upsert(connection, t.extractors, [{"name": name} for name in sorted(names)])
    for table in (t.media, t.categories, t.data):
        connection.execute(delete(table).where(table.c.page_id.in_(pages)))
    for table, rows_of in ((t.media, media_rows), (t.categories, category_rows)):
        add(connection, table, [row | {"page_id": i} for i, page in pages.items() for row in rows_of(page)])
    whence = {i: {"page_id": i, "extracted_at": t.stored_time(page.fetched_at)} for i, page in pages.items()}
    add(connection, t.data, [row | whence[i] for i, page in pages.items() for row in data_rows(page)])
    index_pages(connection, [(i, page.title, page.text) for i, page in pages.items()])


def apply_labels(connection: Connection, page_ids: Sequence[int]) -> None:
    """Let the user's corrections stand over the models' verdicts, in searches and rankings."""
    for label in connection.execute(select(t.labels).where(t.labels.c.page_id.in_(page_ids))).all():
        value = None if label.value == "none" else label.value
        connection.execute(update(t.pages).where(t.pages.c.id == label.page_id).values({label.kind: value}))
