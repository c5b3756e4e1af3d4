"""An index of the latest runs' offers, to sort, filter and page them by. It follows each change."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, delete, func, select

from caes_spiders.demo import is_sample
from caes_spiders.offers.identity import Identity
from caes_spiders.schema.result import SURE, least_confidence
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import add, in_batches, rows_among, unindexed, upsert
from caes_spiders.store.offers import identity_of
from caes_spiders.store.pages import run_sites
from caes_spiders.store.rates import in_euros
from caes_spiders.store.visits import SAW_OFFER

IDENTITY = [t.offers.c[name] for name in Identity._fields]
COPIED = ("id", "product", "fetched_at", "name", "words", "site", "availability", "price")
# This many large runs stay indexed, and as many small ones: those are quick to index again.
KEPT_RUNS, LARGE_RUN = 3, 2000
SAMPLE_PLACE = 1_000_000


def distinct_in_run(connection: Connection, run_id: int, *conditions: ColumnElement[bool]) -> Select[Any]:
    """Select a run's offers, each once, and a record only where the run did not see its product's page."""
    of_run = t.visits.c.run_id == run_id
    turn = func.row_number().over(
        partition_by=IDENTITY, order_by=(t.offers.c.listed, t.offers.c.page_id, t.offers.c.id)
    )
    own_offers = func.count().filter(~t.offers.c.listed).over(partition_by=t.offers.c.product)
    # As a join, SQLite would read the whole run to find a few products.
    fetched_at = select(t.visits.c.fetched_at).where(SAW_OFFER, of_run).correlate(t.offers).scalar_subquery()
    seen = select(
        *(t.offers.c[name] for name in ("id", "name", "words", "availability", "listed", "selected")),
        *(*IDENTITY, fetched_at.label("fetched_at"), t.pages.c.site),
        t.offers.c.offer["confidence"].label("confidence"),
        *(in_euros(connection).label("price"), turn.label("turn"), own_offers.label("own_offers")),
    ).join_from(t.offers, t.pages)
    chosen = conditions or [t.offers.c.page_id.in_(select(t.visits.c.page_id).where(of_run))]
    ranked = seen.where(*chosen, fetched_at.is_not(None)).subquery()
    return select(ranked).where(ranked.c.turn == 1, ~ranked.c.listed | (ranked.c.own_offers == 0))


def indexed_run(connection: Connection, run_id: int) -> Row[Any] | None:
    """Return a run's counts and sites, if it is indexed."""
    return connection.execute(select(t.indexed_runs).filter_by(run_id=run_id)).first()


def is_counted(connection: Connection, run_id: int) -> bool:
    """Tell whether a run is indexed, and was counted after it last wrote."""
    seen_at = select(t.runs.c.seen_at).filter_by(id=run_id).scalar_subquery()
    return bool(connection.scalar(select(t.indexed_runs.c.run_id).filter_by(run_id=run_id, seen_at=seen_at)))


def index_run(connection: Connection, run_id: int) -> None:
    """Index a run, in place of the one of its size that was indexed longest ago."""
    if not indexed_run(connection, run_id):
        add(connection, t.indexed_runs, [{"run_id": run_id, "made_at": t.now()}])
        replace_rows(connection, run_id, [], connection.execute(distinct_in_run(connection, run_id)).all())
    count_run(connection, run_id)
    runs = t.indexed_runs.c
    for of_size in (runs.offers >= LARGE_RUN, runs.offers < LARGE_RUN):
        older = select(runs.run_id).where(of_size).order_by(runs.made_at.desc()).offset(KEPT_RUNS)
        connection.execute(delete(t.indexed_runs).where(runs.run_id.in_(connection.scalars(older).all())))


def reindex_products(connection: Connection, products: Collection[str]) -> None:
    """Follow a change in the offers of these shops' products, or in their groups."""
    for run_id in connection.scalars(select(t.indexed_runs.c.run_id)).all():
        for some in in_batches(products):
            seen = connection.execute(distinct_in_run(connection, run_id, t.offers.c.product.in_(some))).all()
            # An offer's product changes when two products turn out to be one.
            old = {
                *rows_among(connection, t.run_rows.c.product, some, unindexed(t.run_rows.c.run_id) == run_id),
                *rows_among(
                    connection, t.run_rows.c.id, [row.id for row in seen], t.run_rows.c.run_id == run_id
                ),
            }
            if replace_rows(connection, run_id, old, seen):
                count_run(connection, run_id)


def replace_rows(
    connection: Connection, run_id: int, old: Collection[Row[Any]], seen: Sequence[Row[Any]]
) -> bool:
    """Put these offers in place of the old rows. Tell whether that changed anything."""
    keys = [identity_of(row).key for row in seen]
    groups = {row.key: row.group_id for row in rows_among(connection, t.members.c.key, keys)}
    # An offer that has gone since is a group of its own.
    new: dict[int, dict[str, Any]] = {
        row.id: {name: getattr(row, name) for name in COPIED}
        | {"run_id": run_id, "group_id": groups.get(key) or -row.id, "doubt": doubt_of(row)}
        for row, key in zip(seen, keys, strict=True)
    }
    stale = [row for row in old if row._asdict() != new.get(row.id)]
    kept = {row.id for row in old} - {row.id for row in stale}
    added = [row for offer_id, row in new.items() if offer_id not in kept]
    for ids in in_batches([row.id for row in stale]):
        connection.execute(delete(t.run_rows).filter_by(run_id=run_id).where(t.run_rows.c.id.in_(ids)))
    add(connection, t.run_rows, sorted(added, key=lambda row: row["group_id"]))
    for some in in_batches({row.group_id for row in stale} | {row["group_id"] for row in added}):
        describe_groups(connection, run_id, some)
    return bool(stale or added)


def doubt_of(row: Row[Any]) -> float | None:
    """Return the least confidence of the offer that a product page shows first, where that is low."""
    least = least_confidence({"confidence": row.confidence or {}}) if row.selected else None
    return least if least is not None and least < SURE else None


def rows_by_group(connection: Connection, run_id: int, groups: Collection[int]) -> dict[int, list[Row[Any]]]:
    of_run, found = unindexed(t.run_rows.c.run_id) == run_id, defaultdict(list)
    for row in rows_among(connection, t.run_rows.c.group_id, groups, of_run):
        found[row.group_id].append(row)
    return found


def describe_groups(connection: Connection, run_id: int, groups: Collection[int]) -> None:
    """Store each group's place among the run's, and its offers' words."""
    members = rows_by_group(connection, run_id, groups)
    for table in (t.run_groups, t.run_terms):
        connection.execute(delete(table).filter_by(run_id=run_id).where(table.c.group_id.in_(groups)))
    places, terms = [], []
    for group, rows in members.items():
        places.append({"run_id": run_id, "group_id": group, **place_of(rows)})
        words = {word for row in rows for word in row.words.split()}
        terms += [{"run_id": run_id, "group_id": group, "term": word} for word in words]
    add(connection, t.run_groups, places)
    add(connection, t.run_terms, terms)


def place_of(offers: Sequence[Row[Any]]) -> dict[str, object]:
    """Return what a product is listed by: first those that most shops sell, and samples last."""
    place = SAMPLE_PLACE * is_sample(offers[0].site) - len({row.site for row in offers})
    return {"place": place, "name": min(row.name for row in offers)}


def count_run(connection: Connection, run_id: int) -> None:
    rows = select(func.count()).select_from(t.run_rows).filter_by(run_id=run_id)
    queries = {
        "offers": rows,
        "products": select(func.count()).select_from(t.run_groups).filter_by(run_id=run_id),
        "doubtful_pages": rows.where(t.run_rows.c.doubt < SURE),
        "seen_at": select(t.runs.c.seen_at).filter_by(id=run_id),
    }
    counts = {name: connection.scalar(query) for name, query in queries.items()}
    upsert(connection, t.indexed_runs, [{"run_id": run_id, "sites": run_sites(connection, run_id), **counts}])
