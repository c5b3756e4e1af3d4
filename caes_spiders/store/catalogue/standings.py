"""How the items stand against their rivals: today, in the past, and the catalogue as a whole."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, Literal, cast

from sqlalchemy import ColumnElement, Connection, Row, func, select

from caes_spiders.offers.catalogue.standing import (
    OWN,
    PriceRule,
    Step,
    as_rival,
    is_cheaper,
    report_row,
    undercut_since,
)
from caes_spiders.offers.comparison.members import with_condition
from caes_spiders.offers.rates import Rates
from caes_spiders.schema.catalogue import Item, ReportRow, Rival, Share
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import amend, rows_among, upsert
from caes_spiders.store.catalogue.own_products import item_in
from caes_spiders.store.comparison.members import offers_at
from caes_spiders.store.comparison.word_index import term_of
from caes_spiders.store.offers import offer_histories
from caes_spiders.store.rates import read_rates
from caes_spiders.store.search_words import index_words

Order = Literal["gap_percent", "gap", "name", "undercut_since"]
Rivals = dict[int, tuple[Item, list[Rival]]]
"""Items with their rivals, by their ids."""
USUAL_RULE = PriceRule()
# The rivals' usual currency is told from this many offers.
CURRENCY_SAMPLE = 1000


def item_rows(
    connection: Connection, query: str, order: Order, descending: bool, limit: int | None, offset: int = 0
) -> Sequence[Row[Any]]:
    """Return the items with all of a query's words. Those without the value to sort by come last."""
    columns = [t.items.c[name] for name in dict.fromkeys((order, "name", "id"))]
    first, *others = (column.desc() if descending else column.asc() for column in columns)
    chosen = select(t.items).where(*having_words(query)).order_by(first.nulls_last(), *others)
    return connection.execute(chosen.limit(limit).offset(offset)).all()


def count_items(connection: Connection, query: str) -> int:
    if not query.strip():
        return sum(share["products"] for share in read_shares(connection, 1))
    return connection.scalar(select(func.count()).select_from(t.items).where(*having_words(query))) or 0


def having_words(query: str) -> list[ColumnElement[bool]]:
    """The index gives the items with the longest word, and only those are asked for the others."""
    owners = select(t.item_terms.c.owner)
    terms = sorted(map(term_of, index_words(query)), key=len, reverse=True)
    return [
        *(t.items.c.id.in_(owners.filter_by(term=term)) for term in terms[:1]),
        *(owners.filter_by(term=term, owner=t.items.c.id).exists() for term in terms[1:]),
    ]


def report_rows(
    connection: Connection, rows: Sequence[Row[Any]], rule: PriceRule = USUAL_RULE
) -> list[ReportRow]:
    return compared(connection, rows, list(map(item_in, rows)), rule)


def compared(
    connection: Connection, rows: Sequence[Row[Any]], items: Sequence[Item], rule: PriceRule
) -> list[ReportRow]:
    matches = list(rows_among(connection, t.matches.c.item_id, [row.id for row in rows]))
    offers, rates = (
        offers_at(connection, [match.key for match in matches if match.is_sure]),
        read_rates(connection),
    )
    doubts, sure = Counter(match.item_id for match in matches if not match.is_sure), defaultdict(list)
    for match in matches:
        if match.is_sure and match.key in offers:
            sure[match.item_id].append(match)
    return [
        report_row(
            item,
            (
                as_rival(item, with_condition(offers[one.key]), one.matched_by, one.pack_ratio, rates)
                for one in sure[row.id]
            ),
            rule,
        )
        | {"undercut_since": row.undercut_since, "doubtful": doubts[row.id]}
        for row, item in zip(rows, items, strict=True)
    ]


def renew_standings(connection: Connection, rows: Sequence[Row[Any]]) -> None:
    """Store what the items are sorted and counted by, and since when each is undercut."""
    usual = usual_currency(connection) if any(not row.item["currency"] for row in rows) else None
    items = [replace(item_in(row), currency=row.item["currency"] or usual) for row in rows]
    reports = dict(zip((row.id for row in rows), compared(connection, rows, items, USUAL_RULE), strict=True))
    undercut = {
        row.id: (item, reports[row.id]["rivals"])
        for row, item in zip(rows, items, strict=True)
        if (reports[row.id]["rank"] or 1) > 1
    }
    starts = undercut_starts(connection, [row for row in rows if row.id in undercut], undercut)
    standings = {
        i: {
            "pending": None,
            "currency": report["currency"],
            "gap": None if report["gap"] is None else float(report["gap"]),
            "gap_percent": report["gap_percent"],
            "rank": report["rank"],
            "undercut_since": starts.get(i),
            "undercut_seen": max(
                (rival["seen_at"] for rival in report["rivals"] if is_cheaper(rival, report)), default=None
            ),
        }
        for i, report in reports.items()
    }
    amend(connection, t.items, standings)


def undercut_starts(connection: Connection, rows: Sequence[Row[Any]], items: Rivals) -> dict[int, str | None]:
    """Return since when each item is undercut. One that has been so since the last look keeps its date."""
    known = {row.id: row for row in rows if row.undercut_seen}
    earliest = min((row.undercut_seen for row in known.values()), default=None)
    starts = {
        i: known[i].undercut_since
        for i, steps in price_steps(connection, {i: items[i] for i in known}, earliest).items()
        if (start := undercut_since(steps)) and start <= known[i].undercut_seen
    }
    others = price_steps(connection, {i: item for i, item in items.items() if i not in starts})
    return starts | {i: undercut_since(steps) for i, steps in others.items()}


def usual_currency(connection: Connection) -> str | None:
    first = (
        select(t.offers.c.currency)
        .where(t.offers.c.current, t.offers.c.currency > "")
        .order_by(t.offers.c.id)
    )
    counts = Counter(connection.scalars(first.limit(CURRENCY_SAMPLE)))
    return max(sorted(counts), key=counts.__getitem__, default=None)


def price_steps(connection: Connection, items: Rivals, since: str | None = None) -> dict[int, list[Step]]:
    """Return each item's own prices over time, and its rivals' as they compare at today's rates."""
    rates, steps = read_rates(connection), defaultdict(list)
    for row in sorted(rows_among(connection, t.item_prices.c.item_id, items), key=lambda row: row.since):
        price = rates.convert(Decimal(row.price), row.currency, items[row.item_id][0].currency)
        steps[row.item_id].append(Step(t.stamp(row.since), OWN, price))
    histories = offer_histories(
        connection, [rival for _, rivals in items.values() for rival in rivals], since
    )
    for item_id, (item, rivals) in items.items():
        for rival in rivals:
            steps[item_id] += [step_of(item, rival, seen, rates) for seen in histories[rival["key"]]]
            now = None if rival["excluded"] else Decimal(rival["compared_price"] or 0)
            steps[item_id].append(Step(rival["seen_at"], rival["key"], now))
    return steps


def step_of(item: Item, rival: Rival, seen: StoredOffer, rates: Rates) -> Step:
    then = as_rival(item, seen | {"condition": rival["condition"]}, "", rival["pack_ratio"], rates)
    return Step(
        seen["seen_at"], rival["key"], None if then["excluded"] else Decimal(then["compared_price"] or 0)
    )


def record_share(connection: Connection) -> None:
    """Store today's counts for the whole catalogue."""
    rank = t.items.c.rank
    counted = select(
        func.count().label("products"),
        func.count(rank).label("compared"),
        func.count().filter(rank == 1).label("cheapest"),
    )
    counts = dict(connection.execute(counted).mappings().one())
    if counts["products"] or read_shares(connection, 1):
        doubtful = connection.scalar(select(func.count()).where(t.matches.c.is_sure.is_(False)))
        upsert(connection, t.shares, [{"day": t.now().date().isoformat(), **counts, "doubtful": doubtful}])


def read_shares(connection: Connection, days: int) -> list[Share]:
    """Return the last days on which something was compared, the oldest first."""
    latest = connection.execute(select(t.shares).order_by(t.shares.c.day.desc()).limit(days)).mappings().all()
    return [cast(Share, dict(row)) for row in reversed(latest)]
