"""Bringing the stored groups and the catalogue's standings up to date with the offers that have arrived."""

from sqlalchemy import Connection, delete, exists, func, select

from caes_spiders.store import tables as t
from caes_spiders.store.database import Database

# Each batch is one transaction, which a crawl that is writing has to wait for.
PRODUCTS, MEMBERS, ITEMS = 5000, 4000, 500
# After a crawl, fewer changes than this are left for the first command that needs them.
SMALL_BACKLOG = 200
POSTGRES_LOCK = 0x43614554


def catch_up(database: Database) -> None:
    """Do what is outstanding. With nothing to do, this takes one query and writes nothing."""
    queues = exists(t.changed_products.select()), exists().where(t.members.c.group_id.is_(None))
    with database.read() as connection:
        outstanding = connection.execute(select(*queues, exists().where(t.items.c.pending > ""))).one()
    for step in (take_changes, group_waiting, match_items, compare_items) if any(outstanding) else ():
        has_more = True
        while has_more:
            with database.write() as connection:
                if connection.dialect.name == "postgresql":
                    connection.execute(select(func.pg_advisory_xact_lock(POSTGRES_LOCK)))
                has_more = step(connection)


def catch_up_after_run(database: Database) -> None:
    """Catch up where a screen would otherwise have to wait, or where a catalogue keeps a daily record."""
    with database.read() as connection:
        backlog = connection.scalar(select(t.changed_products.c.id).offset(SMALL_BACKLOG).limit(1))
        is_due = backlog or connection.scalar(select(t.items.c.id).limit(1))
    if is_due:
        catch_up(database)


# The steps load the matcher, which a crawl should not pay for unless it is used.


def take_changes(connection: Connection) -> bool:
    from caes_spiders.store.catalogue.own_products import follow_shops, note_offers
    from caes_spiders.store.comparison.groups import renew_members
    from caes_spiders.store.comparison.members import offers_of

    queued = connection.execute(
        select(t.changed_products).order_by(t.changed_products.c.id).limit(PRODUCTS)
    ).all()
    if products := {row.product for row in queued}:
        connection.execute(
            delete(t.changed_products).where(t.changed_products.c.id.in_([row.id for row in queued]))
        )
        renew_members(connection, products, offers := offers_of(connection, products))
        note_offers(connection, products)
        follow_shops(connection, {offer["site"] for offer in offers})
        connection.execute(delete(t.ready_runs))
    return len(queued) == PRODUCTS


def group_waiting(connection: Connection) -> bool:
    from caes_spiders.store.catalogue.own_products import note_arrivals
    from caes_spiders.store.comparison.groups import regroup, waiting_keys

    if keys := waiting_keys(connection, MEMBERS):
        regroup(connection, keys)
        note_arrivals(connection, keys)
    return len(keys) == MEMBERS


def match_items(connection: Connection) -> bool:
    from caes_spiders.store.catalogue.matches import renew_matches
    from caes_spiders.store.catalogue.own_products import pending_items

    renew_matches(connection, items := pending_items(connection, "matches", ITEMS))
    return len(items) == ITEMS


def compare_items(connection: Connection) -> bool:
    from caes_spiders.store.catalogue.own_products import pending_items
    from caes_spiders.store.catalogue.standings import record_share, renew_standings

    renew_standings(connection, items := pending_items(connection, "standing", ITEMS))
    if len(items) < ITEMS:
        record_share(connection)
    return len(items) == ITEMS
