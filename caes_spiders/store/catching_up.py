"""Bringing changes, groups, runs' indexes and the catalogue up to date with the offers that have arrived."""

from collections.abc import Callable

from sqlalchemy import Connection, delete, exists, func, select

from caes_spiders.store import tables as t
from caes_spiders.store.changes.detection import comparison_of, is_alone, record, take_turn, uncompared_runs
from caes_spiders.store.changes.verdicts import apply_verdicts
from caes_spiders.store.database import Database
from caes_spiders.store.run_index import index_run, is_counted, reindex_products
from caes_spiders.store.runs import ACTIVE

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
    if any(outstanding):
        for step in (take_changes, group_waiting, match_items, compare_items):
            repeat(database, step)


def catch_up_with_run(database: Database, run_id: int) -> None:
    """Bring a run's index up to date. This matches nothing, so a running crawl's screen can afford it."""
    with database.read() as connection:
        has_changes = connection.scalar(select(exists(t.changed_products.select())))
        is_current = is_counted(connection, run_id)
    if has_changes:
        repeat(database, take_changes)
    if not is_current:
        repeat(database, lambda connection: index_run(connection, run_id))


def compare_run(database: Database, run_id: int) -> None:
    """Find an ended run's changes. Its pages are read outside any transaction, to hold up no writer."""
    with database.write() as connection:
        runs = [
            run for run in uncompared_runs(connection, t.runs.c.id == run_id) if not is_alone(connection, run)
        ]
    for run in runs:
        with database.read() as connection:
            comparison = comparison_of(connection, run)
        with database.write() as connection:
            if take_turn(connection, run):
                record(connection, run, comparison)
                if run.id == run_id:
                    apply_verdicts(connection, run.id, comparison)


def catch_up_after_run(database: Database) -> None:
    """Catch up where a screen would otherwise have to wait, or where a catalogue keeps a daily record."""
    queues = select(t.changed_products.c.id), select(t.members.c.key).filter_by(group_id=None)
    with database.read() as connection:
        has_backlog = any(connection.scalar(queue.offset(SMALL_BACKLOG).limit(1)) for queue in queues)
        has_catalogue = connection.scalar(select(t.items.c.id).limit(1))
    if has_backlog or has_catalogue:
        catch_up(database)
    if has_backlog:
        repeat(database, index_last_run)


def repeat(database: Database, step: Callable[[Connection], bool | None]) -> None:
    """Take a step, a transaction at a time, for as long as it says that there is more."""
    has_more: bool | None = True
    while has_more:
        with database.write() as connection:
            if connection.dialect.name == "postgresql":
                connection.execute(select(func.pg_advisory_xact_lock(POSTGRES_LOCK)))
            has_more = step(connection)


def index_last_run(connection: Connection) -> None:
    ended = select(t.runs.c.id).where(t.runs.c.status.not_in(ACTIVE)).order_by(t.runs.c.seen_at.desc())
    if run_id := connection.scalar(ended.limit(1)):
        index_run(connection, run_id)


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
        reindex_products(connection, products)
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
