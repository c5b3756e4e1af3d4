"""Writing each page's HTML, which also settles the dictionary that its results are compressed against."""

from collections.abc import Collection, Mapping

from sqlalchemy import ColumnElement, Connection, exists, select, union, update

from caes_spiders.schema.pages import CrawledPage, values_of
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import in_batches, upsert
from caes_spiders.store.compression import (
    Packer,
    dictionaries_for,
    dictionary_of,
    forget_dictionaries,
    unpack,
)
from caes_spiders.store.packing import result_json
from caes_spiders.store.pages import read_html, read_pages


def write_sources(packer: Packer, pages: Mapping[int, CrawledPage], sources: Mapping[int, str]) -> None:
    """Store the HTML of these pages, whose rows have been written."""
    own = select(t.pages.c.id, t.pages.c.template, t.pages.c.site).where(t.pages.c.id.in_(sources))
    templates = {row.id: row.template or row.site for row in packer.connection.execute(own)}
    known, rows = dictionaries_for(packer.connection, set(templates.values())), []
    for page_id, template in sorted(templates.items(), key=lambda pair: pair[::-1]):
        html = sources[page_id].encode("utf-8", "replace")
        if template not in known:
            content = html + result_json(values_of(pages[page_id], CrawledPage))
            source = {"page_id": page_id, "fetched_at": t.stored_time(pages[page_id].fetched_at)}
            known[template] = packer.add_dictionary(content, template=template, **source)
        packed = packer.pack(html, known[template])
        rows.append({"page_id": page_id, "html": packed, "dictionary_id": known[template]})
    upsert(packer.connection, t.page_sources, rows)


def source_dictionaries(connection: Connection, page_ids: Collection[int]) -> dict[int, int | None]:
    source = t.page_sources.c
    found = select(source.page_id, source.dictionary_id).where(source.page_id.in_(page_ids))
    return {row.page_id: row.dictionary_id for row in connection.execute(found)}


def compress_again(connection: Connection, which: ColumnElement[bool]) -> None:
    """Compress these pages' HTML and results against their templates' dictionaries of today."""
    packer = Packer(connection)
    # A crawl that stored one of them meanwhile would have its HTML replaced by the older.
    connection.execute(
        select(t.pages.c.id).where(which).order_by(t.pages.c.key).with_for_update(key_share=True)
    )
    for page in read_pages(connection, which):
        if html := read_html(connection, page.id):
            write_sources(packer, {page.id: page}, {page.id: html})
        dictionary_id = source_dictionaries(connection, [page.id]).get(page.id)
        stored = select(t.results, dictionary_of(t.results)).where(t.results.c.page_id == page.id)
        for row in connection.execute(stored).all():
            packed = packer.pack(unpack(row.packed, row.dictionary), dictionary_id)
            same = update(t.results).filter_by(page_id=page.id, digest=row.digest)
            connection.execute(same.values(packed=packed, dictionary_id=dictionary_id))


def forget_deleted_sources(connection: Connection) -> None:
    """Replace the dictionaries that were made from deleted pages or visits, as they hold that HTML."""
    own = t.dictionaries.c
    is_latest = exists().where(t.pages.c.id == own.page_id, t.pages.c.fetched_at == own.fetched_at)
    is_visited = exists().where(t.visits.c.page_id == own.page_id, t.visits.c.fetched_at == own.fetched_at)
    connection.execute(update(t.dictionaries).where(~is_latest, ~is_visited).values(page_id=None))
    orphans = select(t.dictionaries.c.id).where(t.dictionaries.c.page_id.is_(None))
    users = (
        select(one.c.page_id).where(one.c.dictionary_id.in_(orphans)) for one in (t.page_sources, t.results)
    )
    for batch in in_batches(connection.scalars(union(*users)).all()):
        compress_again(connection, t.pages.c.id.in_(batch))
    forget_dictionaries(connection)
