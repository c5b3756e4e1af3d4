"""Reading a run's offers: each once, in any order, by product, or the doubtful ones."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Row, Select, and_, false, func, literal, select, true

from caes_spiders.schema.offer import StoredOffer
from caes_spiders.schema.result import SURE
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import rows_among, unindexed
from caes_spiders.store.offers import offer_in, sightings
from caes_spiders.store.run_index import distinct_in_run, indexed_run, rows_by_group
from caes_spiders.store.search_words import index_words

Sorting = Literal["name", "price", "site", "availability"]
LAST_CHARACTER = chr(0x10FFFF)


class OfferView(NamedTuple):
    """Which of a run's offers to give, and in what order."""

    words: str = ""
    sort: Sorting = "name"
    descending: bool = False


class Doubts(NamedTuple):
    offers: list[StoredOffer]
    """One for each page, the least sure first."""
    total: int


EVERY_OFFER = OfferView()


def rows_of(connection: Connection, run_id: int, words: str) -> Select[Any]:
    """Select the offers in which each word starts a word of the name, or a part of the shop's."""
    if run := indexed_run(connection, run_id):
        rows = likely_rows(connection, run, words.split())
    else:
        rows = distinct_in_run(connection, run_id)
    columns = rows.selected_columns
    for typed in words.split():
        in_name = (columns.words.contains(f" {word}", autoescape=True) for word in index_words(typed))
        in_site = ("." + columns.site).contains(site_part(typed), autoescape=True)
        rows = rows.where(in_site | and_(true(), *in_name))
    return rows


def site_part(typed: str) -> str:
    return f".{typed.lower().removeprefix('www.')}"


def likely_rows(connection: Connection, run: Row[Any], words: Sequence[str]) -> Select[Any]:
    """Select the offers that may have the rarest of these words, so that the others are never read."""
    row, term = t.run_rows.c, t.run_terms.c
    of_run = select(t.run_rows).filter_by(run_id=run.run_id)
    best, fewest = of_run, run.offers
    for typed in words:
        sites = [site for site in run.sites if site_part(typed) in f".{site}"]
        for word in sorted(index_words(typed), key=len, reverse=True):
            starts = term.term.between(literal(word), literal(word + LAST_CHARACTER))
            groups = select(term.group_id).where(term.run_id == run.run_id, starts)
            found = count_up_to(connection, groups, fewest)
            if (estimate := found + run.offers * len(sites) // len(run.sites or [""])) < fewest:
                in_site = and_(row.run_id == run.run_id, row.site.in_(sites)) if sites else false()
                in_name = (
                    and_(unindexed(row.run_id) == run.run_id, row.group_id.in_(groups)) if found else false()
                )
                best, fewest = select(t.run_rows).where(in_site | in_name), estimate
    return best


def count_up_to(connection: Connection, rows: Select[Any], most: int | None) -> int:
    return connection.scalar(select(func.count()).select_from(rows.limit(most).subquery())) or 0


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
    if not words and (run := indexed_run(connection, run_id)):
        return int(run.offers)
    return count_up_to(connection, rows_of(connection, run_id, words), None)


def has_offers(connection: Connection, run_id: int) -> bool:
    return bool(connection.execute(sightings(t.visits.c.run_id == run_id).limit(1)).first())


def run_products(connection: Connection, run_id: int, limit: int, offset: int = 0) -> list[list[StoredOffer]]:
    """Return the offers of some products of an indexed run."""
    group = t.run_groups.c
    in_order = (
        select(group.group_id).filter_by(run_id=run_id).order_by(group.place, group.name, group.group_id)
    )
    groups = connection.scalars(in_order.limit(limit).offset(offset)).all()
    rows = rows_by_group(connection, run_id, groups)
    return list(
        filter(None, (offers_in(connection, sorted(rows[one], key=lambda row: row.id)) for one in groups))
    )


def run_doubts(connection: Connection, run_id: int, limit: int) -> Doubts:
    """Return the offers of an indexed run that a user should check, as a field's confidence is low."""
    row = t.run_rows.c
    doubtful = select(t.run_rows).where(row.run_id == run_id, row.doubt < SURE)
    rows = connection.execute(doubtful.order_by(row.doubt, row.id).limit(limit)).all()
    run = indexed_run(connection, run_id)
    return Doubts(offers_in(connection, rows), run.doubtful_pages if run else 0)
