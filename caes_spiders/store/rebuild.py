"""After a migration, fill in what is derived: keys, offers, changes, dictionaries and the index."""

from itertools import islice

from sqlalchemy import Connection, Table, delete, exists, select, update

from caes_spiders.schema.errors import CaesError
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import in_batches
from caes_spiders.store.changed_products import note_changed
from caes_spiders.store.changes.detection import replay_runs
from caes_spiders.store.index import index_pages, indexed_pages
from caes_spiders.store.page_sources import compress_again
from caes_spiders.store.pages import PAGES_PER_READ, read_pages, visited_pages
from caes_spiders.store.sources import list_site, own_entries
from caes_spiders.store.visits import write_offers
from caes_spiders.text.urls import host_named, page_key


def rebuild(connection: Connection) -> None:
    for table in (t.pages, t.labels, t.ratings):
        renew_keys(connection, table)
    renew_hosts(connection)
    derive_offers(connection)
    note_changed(connection, t.offers.c.current)
    replay_runs(connection)
    plain = select(t.page_sources.c.page_id).where(t.page_sources.c.dictionary_id.is_(None))
    for page_ids in in_batches(connection.scalars(plain).all()):
        compress_again(connection, t.pages.c.id.in_(page_ids))
    missing = read_pages(connection, t.pages.c.id.not_in(indexed_pages(connection)))
    while batch := list(islice(missing, PAGES_PER_READ)):
        index_pages(connection, {page.id: page for page in batch})


def renew_keys(connection: Connection, table: Table) -> None:
    """Key rows by today's list of tracking parameters. Of several that now share a key, the last gets it."""
    rows = connection.execute(
        select(table.c.key, table.c.url, *table.primary_key).order_by(*table.primary_key)
    ).all()
    others = [column.name for column in table.primary_key if column.name not in ("id", "key")]
    for row in reversed(rows):
        if (key := page_key(row.url)) != row.key:
            alike = {name: row._mapping[name] for name in others}
            if not connection.scalar(select(table.c.key).filter_by(key=key, **alike)):
                connection.execute(update(table).filter_by(key=row.key, **alike).values(key=key))


def renew_hosts(connection: Connection) -> None:
    """Name the lists' entries as `list_site` does. One that names no host never applied to a page."""
    entries = own_entries(connection)
    for name in entries:
        try:
            host = host_named(name)
        except CaesError:
            host = None
        if host != name:
            connection.execute(delete(t.source_lists).filter_by(site=name))
            if host and host not in entries:
                list_site(connection, host, *entries[name])


def derive_offers(connection: Connection) -> None:
    """Write the offers of the visits that have none yet, and then those of today's pages."""
    lacking = select(t.visits).where(t.visits.c.offers_digest.is_(None))
    run_ids = connection.scalars(
        lacking.with_only_columns(t.visits.c.run_id).distinct().order_by(t.visits.c.run_id)
    ).all()
    for run_id in run_ids:
        for page in visited_pages(connection, lacking.filter_by(run_id=run_id)):
            digest = write_offers(connection, {page.id: page})[page.id]
            connection.execute(
                update(t.visits).filter_by(run_id=run_id, page_id=page.id).values(offers_digest=digest)
            )
    if run_ids:
        for page in read_pages(connection):
            write_offers(connection, {page.id: page})
        is_gone = exists().where(t.pages.c.id == t.offers.c.page_id, t.pages.c.gone)
        connection.execute(update(t.offers).where(is_gone).values(current=False))
