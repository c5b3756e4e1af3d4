"""Writing pages, and reading them back whole."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

import zstandard
from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select, update

from caes_spiders.errors import NotStoredError
from caes_spiders.knowledge import tables as t
from caes_spiders.knowledge.contents import (
    Item,
    Row,
    category_rows,
    data_rows,
    media_rows,
    offer_rows,
    watched_values,
)
from caes_spiders.knowledge.database import insert_for, upsert
from caes_spiders.knowledge.index import index_pages
from caes_spiders.page.urls import page_key
from caes_spiders.schema.result import Result

TEXT_FIELDS = ("text", "markdown")
READ_BATCH = 200


@dataclass(frozen=True)
class StoredPage:
    """What is stored of a fetched page."""

    item: Item
    """A crawl's item, as a dict."""
    packed_html: bytes = b""
    template: str | None = None
    site_templates: list[dict[str, Any]] | None = None


def pack_html(html: str) -> bytes:
    return zstandard.compress(html.encode("utf-8", "replace"), 1)


def store_pages(connection: Connection, stored: Sequence[StoredPage], run_id: int | None) -> None:
    """Add pages or update them. With no run they were only analysed again, which is no change of theirs."""
    # In one order, so that two workers cannot each hold a row that the other needs.
    by_key = dict(sorted({page_key(page.item["url"]): page for page in stored}.items()))
    by_site = sorted({page.item["site"]: page.site_templates for page in stored}.items())
    upsert(connection, t.sites, [{"name": site, "templates": known} for site, known in by_site if known])
    upsert(connection, t.sites, [{"name": site} for site, known in by_site if not known])
    upsert(
        connection,
        t.extractors,
        [{"name": name} for name in sorted({n for page in stored for n in page.item["extractors"]})],
    )
    earlier = {item["id"]: item for item in read_pages(connection, t.pages.c.key.in_(by_key))}
    by_id = dict(zip(write_page_rows(connection, by_key), by_key.values(), strict=True))
    items = {page_id: page.item for page_id, page in by_id.items()}

    for table in (t.media, t.categories, t.data) if earlier else ():
        connection.execute(delete(table).where(table.c.page_id.in_(earlier)))
    upsert(
        connection,
        t.properties,
        [
            {"page_id": i, "result": {k: v for k, v in item.items() if k not in TEXT_FIELDS}}
            for i, item in items.items()
        ],
    )
    upsert(
        connection,
        t.page_texts,
        [{"page_id": i} | {name: item[name] for name in TEXT_FIELDS} for i, item in items.items()],
    )
    add(connection, t.media, [row | {"page_id": i} for i, item in items.items() for row in media_rows(item)])
    add(
        connection,
        t.categories,
        [row | {"page_id": i} for i, item in items.items() for row in category_rows(item)],
    )
    add(
        connection,
        t.data,
        [
            row | {"page_id": i, "extracted_at": fetch_time(item)}
            for i, item in items.items()
            for row in data_rows(item)
        ],
    )
    index_pages(connection, [(i, item["title"], item["text"]) for i, item in items.items()])
    write_offers(connection, items, list(earlier), run_id)
    if run_id is not None:
        upsert(
            connection,
            t.page_sources,
            [{"page_id": i, "html": page.packed_html} for i, page in by_id.items()],
        )
        upsert(
            connection,
            t.visits,
            [{"run_id": run_id, "page_id": i, "rank": item["rank"]} for i, item in items.items()],
        )
        add(connection, t.history, [row for i, old in earlier.items() for row in history_rows(old, items[i])])
    apply_labels(connection, list(earlier))


def add(connection: Connection, table: Table, rows: list[Row]) -> None:
    if rows:
        connection.execute(insert(table), rows)


def fetch_time(item: Item) -> datetime:
    return datetime.fromisoformat(item["fetched_at"]).astimezone(UTC).replace(tzinfo=None)


def write_page_rows(connection: Connection, by_key: dict[str, StoredPage]) -> list[int]:
    rows = [
        {name: page.item[name] for name in ("url", "site", "title", "page_type", "topic", "quality")}
        | {
            "key": key,
            "template": page.template,
            "certainty": max(page.item["page_types"].values(), default=0),
        }
        | dict.fromkeys(("first_seen_at", "fetched_at"), fetch_time(page.item))
        for key, page in by_key.items()
    ]
    statement = insert_for(connection, t.pages)
    changes = {name: statement.excluded[name] for name in rows[0] if name != "first_seen_at"}
    connection.execute(statement.on_conflict_do_update(index_elements=["key"], set_=changes), rows)
    ids = {
        row.key: row.id
        for row in connection.execute(select(t.pages.c.key, t.pages.c.id).where(t.pages.c.key.in_(by_key)))
    }
    return [ids[key] for key in by_key]


def write_offers(
    connection: Connection, items: dict[int, Item], known: list[int], run_id: int | None
) -> None:
    """Keep each run's sighting of an offer, as prices' history, and mark the latest as current."""
    runs: dict[int, int | None] = dict.fromkeys(items, run_id)
    if known:
        of_pages = t.offers.c.page_id.in_(known)
        if run_id is None:
            visits = select(t.visits).where(t.visits.c.page_id.in_(known)).order_by(t.visits.c.run_id)
            runs |= {visit.page_id: visit.run_id for visit in connection.execute(visits)}
        connection.execute(
            delete(t.offers).where(
                of_pages, t.offers.c.current if run_id is None else t.offers.c.run_id == run_id
            )
        )
        connection.execute(update(t.offers).where(of_pages, t.offers.c.current).values(current=False))
    seen = {
        i: {"page_id": i, "run_id": runs[i], "current": True, "seen_at": fetch_time(item)}
        for i, item in items.items()
    }
    add(connection, t.offers, [row | seen[i] for i, item in items.items() for row in offer_rows(item)])


def history_rows(old: Item, new: Item) -> Iterator[Row]:
    before, after = watched_values(old), watched_values(new)
    for field in before | after:
        if before.get(field) != after.get(field):
            yield {
                "page_id": old["id"],
                "field": field,
                "old": before.get(field),
                "new": after.get(field),
                "changed_at": fetch_time(new),
            }


def apply_labels(connection: Connection, page_ids: Sequence[int]) -> None:
    """Let the user's corrections stand over the models' verdicts, in searches and rankings."""
    for label in (
        connection.execute(select(t.labels).where(t.labels.c.page_id.in_(page_ids))).all() if page_ids else ()
    ):
        value = None if label.value == "none" else label.value
        connection.execute(update(t.pages).where(t.pages.c.id == label.page_id).values({label.kind: value}))


def read_pages(connection: Connection, *conditions: ColumnElement[bool]) -> Iterator[dict[str, Any]]:
    """Yield stored items with their `id`, a batch at a time. Fields added since then are empty."""
    empty, last = asdict(Result()), 0
    statement = select(
        t.pages.c.id, t.properties.c.result, t.page_texts.c.text, t.page_texts.c.markdown
    ).select_from(t.pages)
    statement = (
        statement.join(t.properties)
        .join(t.page_texts)
        .where(*conditions)
        .order_by(t.pages.c.id)
        .limit(READ_BATCH)
    )
    while rows := connection.execute(statement.where(t.pages.c.id > last)).all():
        yield from (
            empty | row.result | {"id": row.id, "text": row.text, "markdown": row.markdown} for row in rows
        )
        if len(rows) < READ_BATCH:
            break
        last = rows[-1].id


def read_page(connection: Connection, page: int | str) -> dict[str, Any]:
    """Return a stored item by its id or its address."""
    item = next(
        read_pages(
            connection, t.pages.c.id == page if isinstance(page, int) else t.pages.c.key == page_key(page)
        ),
        None,
    )
    if item is None:
        raise NotStoredError(f"The page {page} is not stored. Crawl it first.")
    return item


def latest_pages(connection: Connection, limit: int) -> list[Row]:
    """Return the id, address, title and categories of the pages that were fetched last."""
    statement = select(t.pages).order_by(t.pages.c.fetched_at.desc(), t.pages.c.id).limit(limit)
    return [dict(row) for row in connection.execute(statement).mappings()]


def read_html(connection: Connection, page_id: int) -> str:
    packed = connection.scalar(select(t.page_sources.c.html).where(t.page_sources.c.page_id == page_id))
    return zstandard.decompress(packed).decode() if packed else ""


def read_templates(connection: Connection, site: str) -> list[dict[str, Any]]:
    return connection.scalar(select(t.sites.c.templates).where(t.sites.c.name == site)) or []


def read_history(connection: Connection, page_id: int) -> list[Row]:
    rows = connection.execute(
        select(t.history).where(t.history.c.page_id == page_id).order_by(t.history.c.id)
    )
    return [
        {"field": row.field, "old": row.old, "new": row.new, "changed_at": t.stamp(row.changed_at)}
        for row in rows
    ]
