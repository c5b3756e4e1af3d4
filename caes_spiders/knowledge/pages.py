"""Reading stored pages as they are today."""

from collections.abc import Iterator
from typing import Any

import zstandard
from sqlalchemy import ColumnElement, Connection, select

from caes_spiders.errors import NotStoredError
from caes_spiders.knowledge import tables as t
from caes_spiders.page.urls import page_key
from caes_spiders.schema.pages import StoredPage
from caes_spiders.schema.stored import from_stored

PAGES_PER_READ = 200


def read_pages(connection: Connection, *conditions: ColumnElement[bool]) -> Iterator[StoredPage]:
    """Yield the pages that meet the conditions, holding only a few in memory."""
    statement = (
        select(t.pages.c.id, t.properties.c.result, t.page_texts.c.text, t.page_texts.c.markdown)
        .select_from(t.pages.join(t.properties).join(t.page_texts))
        .where(*conditions)
        .order_by(t.pages.c.id)
        .limit(PAGES_PER_READ)
    )
    last = 0
    while rows := connection.execute(statement.where(t.pages.c.id > last)).all():
        for row in rows:
            yield from_stored(
                StoredPage, row.result | {"id": row.id, "text": row.text, "markdown": row.markdown}
            )
        if len(rows) < PAGES_PER_READ:
            break
        last = rows[-1].id


def read_page(connection: Connection, page: int | str) -> StoredPage:
    """Return a stored page by its id or its address."""
    named = t.pages.c.id == page if isinstance(page, int) else t.pages.c.key == page_key(page)
    found = next(read_pages(connection, named), None)
    if found is None:
        raise NotStoredError(f"The page {page} is not stored. Crawl it first.")
    return found


def latest_pages(connection: Connection, limit: int) -> list[StoredPage]:
    """Return the pages that were fetched last, the latest first."""
    latest = select(t.pages.c.id).order_by(t.pages.c.fetched_at.desc(), t.pages.c.id).limit(limit)
    pages = read_pages(connection, t.pages.c.id.in_(latest))
    return sorted(pages, key=lambda page: page.fetched_at, reverse=True)


def read_html(connection: Connection, page_id: int) -> str:
    packed = connection.scalar(select(t.page_sources.c.html).where(t.page_sources.c.page_id == page_id))
    return zstandard.decompress(packed).decode() if packed else ""


def read_templates(connection: Connection, site: str) -> list[dict[str, Any]]:
    return connection.scalar(select(t.sites.c.templates).where(t.sites.c.name == site)) or []
