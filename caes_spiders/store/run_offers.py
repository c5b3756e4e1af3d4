"""A run's offers, each once, in any order. Those of the runs that were looked at last are kept ready."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, and_, case, delete, func, select, true

from caes_spiders.demo import is_sample
from caes_spiders.offers.identity import Identity
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import add, in_batches, rows_among
from caes_spiders.store.offers import identity_of, offer_in, sightings
from caes_spiders.store.pages import run_sites
from caes_spiders.store.rates import read_rates
from caes_spiders.store.search_words import index_words

Sorting = Literal["name", "price", "site", "availability"]
IDENTITY = [t.offers.c[name] for name in Identity._fields]
KEPT_RUNS = 3


class OfferView(NamedTuple):
    """Which of a run's offers to give, and in what order."""

    words: str = ""
    sort: Sorting = "name"
    descending: bool = False


EVERY_OFFER = OfferView()


def distinct_in_run(connection: Connection, run_id: int) -> Select[Any]:
    """Select a run's offers, each once, and a record only where the run did not see its product's page."""
    turn = func.row_number().over(
        partition_by=IDENTITY, order_by=(t.offers.c.listed, t.offers.c.page_id, t.offers.c.id)
    )
    own_offers = func.count().filter(~t.offers.c.listed).over(partition_by=t.offers.c.product)
    seen = sightings(t.visits.c.run_id == run_id).join(t.pages, t.pages.c.id == t.visits.c.page_id)
    ranked = seen.with_only_columns(
        *(t.offers.c[name] for name in ("id", "name", "words", "availability", "listed")),
        *(*IDENTITY, t.visits.c.fetched_at, t.pages.c.site),
        *(in_euros(connection).label("price"), turn.label("turn"), own_offers.label("own_offers")),
    ).subquery()
    return select(ranked).where(ranked.c.turn == 1, ~ranked.c.listed | (ranked.c.own_offers == 0))


def in_euros(connection: Connection) -> ColumnElement[Any]:
    """Return an offer's price with its shipping, to sort by. A currency with no rate is taken as it is."""
    rates = {code: float(rate["per_euro"]) for code, rate in read_rates(connection).by_currency.items()}
    shipping = func.coalesce(t.offers.c.offer["shipping"].as_float(), 0)
    return (t.offers.c.price + shipping) / case(rates, value=t.offers.c.currency, else_=1.0)


def ready_run(connection: Connection, run_id: int) -> Row[Any] | None:
    """Return a run's counts and sites, where its offers are kept ready."""
    return connection.execute(select(t.ready_runs).filter_by(run_id=run_id)).first()


def rows_of(connection: Connection, run_id: int, words: str) -> Select[Any]:
    is_ready = ready_run(connection, run_id)
    rows = select(t.run_rows).filter_by(run_id=run_id) if is_ready else distinct_in_run(connection, run_id)
    columns = rows.selected_columns
    for typed in words.split():
        # A word names the offer, or its shop.
        in_name = (columns.words.contains(f" {word}", autoescape=True) for word in index_words(typed))
        in_site = ("." + columns.site).contains(f".{typed.lower().removeprefix('www.')}", autoescape=True)
        rows = rows.where(and_(true(), *in_name) | in_site)
    return rows


def run_offers(
    connection: Connection,
    run_id: int,
    view: OfferView = EVERY_OFFER,
    limit: int | None = None,
    offset: int = 0,
) -> list[StoredOffer]:
    """Return a run's offers as it saw them, each once. Those without the value to sort by come last."""
    rows = rows_of(connection, run_id, view.words)
    columns = [rows.selected_columns[name] for name in dict.fromkeys((view.sort, "name", "id"))]
    first, *others = (column.desc() if view.descending else column.asc() for column in columns)
    chosen = connection.execute(rows.order_by(first.nulls_last(), *others).limit(limit).offset(offset)).all()
    return offers_in(connection, chosen)


def offers_in(connection: Connection, rows: Sequence[Row[Any]]) -> list[StoredOffer]:
    stored = {row.id: row for row in rows_among(connection, t.offers.c.id, [row.id for row in rows])}
    return [offer_in(stored[row.id], row.fetched_at) for row in rows if row.id in stored]


def count_run_offers(connection: Connection, run_id: int, words: str = "") -> int:
    if not words and (table := ready_run(connection, run_id)):
        return int(table.offers)
    return (
        connection.scalar(select(func.count()).select_from(rows_of(connection, run_id, words).subquery()))
        or 0
    )


def run_products(connection: Connection, run_id: int, limit: int, offset: int = 0) -> list[list[StoredOffer]]:
    """Return the offers of some products of a run that is kept ready."""
    wanted = t.run_rows.c.run_id == run_id, t.run_rows.c.place.between(offset, offset + limit - 1)
    products = defaultdict(list)
    for row in connection.execute(select(t.run_rows).where(*wanted).order_by(t.run_rows.c.place)):
        products[row.place].append(row)
    return list(filter(None, (offers_in(connection, rows) for rows in products.values())))


def keep_ready(connection: Connection, run_id: int) -> None:
    """Store a run's offers under their products, in place of those of the run that was stored longest ago."""
    kept = (
        select(t.ready_runs.c.run_id)
        .where(t.ready_runs.c.run_id != run_id)
        .order_by(t.ready_runs.c.made_at.desc())
    )
    others = connection.scalars(kept.limit(KEPT_RUNS - 1)).all()
    for table in (t.ready_runs, t.run_rows):
        connection.execute(delete(table).where(table.c.run_id.not_in(others)))
    rows = connection.execute(distinct_in_run(connection, run_id)).all()
    keys = [identity_of(row).key for row in rows]
    groups = {row.key: row.group_id for row in rows_among(connection, t.members.c.key, keys)}
    products = defaultdict(list)
    for row, key in zip(rows, keys, strict=True):
        # An offer that has gone since is in no group.
        products[groups.get(key) or key].append(row)
    copied = ("id", "fetched_at", "name", "words", "site", "availability", "price")
    placed = [
        (place, row) for place, some in enumerate(sorted(products.values(), key=order_of)) for row in some
    ]
    for some in in_batches(placed):
        add(
            connection,
            t.run_rows,
            [
                {"run_id": run_id, "place": place} | {name: getattr(row, name) for name in copied}
                for place, row in some
            ],
        )
    counts = {"offers": len(rows), "products": len(products), "sites": run_sites(connection, run_id)}
    add(connection, t.ready_runs, [{"run_id": run_id, "made_at": t.now(), **counts}])


def order_of(rows: Sequence[Row[Any]]) -> tuple[bool, int, str]:
    return is_sample(rows[0].site), -len({row.site for row in rows}), min(row.name for row in rows)
