"""The exchange rates that the user has set or loaded."""

from collections.abc import Sequence
from typing import Any, cast

from sqlalchemy import ColumnElement, Connection, case, delete, func, select, update

from caes_spiders.offers.rates import OWN, Rates
from caes_spiders.schema.catalogue import Rate
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import upsert


def read_rates(connection: Connection) -> Rates:
    return Rates(cast(Rate, dict(row)) for row in connection.execute(select(t.rates)).mappings())


def store_rates(connection: Connection, rates: Sequence[Rate]) -> None:
    upsert(connection, t.rates, rates)
    convert_again(connection)


def remove_rate(connection: Connection, currency: str) -> bool:
    """Remove the user's own rate for a currency. Tell whether there was one."""
    removed = connection.execute(delete(t.rates).filter_by(currency=currency, source=OWN)).rowcount
    convert_again(connection)
    return bool(removed)


def convert_again(connection: Connection) -> None:
    connection.execute(update(t.items).values(undercut_seen=None))
    connection.execute(update(t.items).filter_by(pending=None).values(pending="standing"))
    price = select(in_euros(connection)).where(t.offers.c.id == t.run_rows.c.id).scalar_subquery()
    connection.execute(update(t.run_rows).where(t.run_rows.c.price != price).values(price=price))


def in_euros(connection: Connection) -> ColumnElement[Any]:
    """Return an offer's price with its shipping, to sort by. A currency with no rate is taken as it is."""
    rates = {code: float(rate["per_euro"]) for code, rate in read_rates(connection).by_currency.items()}
    shipping = func.coalesce(t.offers.c.offer["shipping"].as_float(), 0)
    return (t.offers.c.price + shipping) / case(rates, value=t.offers.c.currency, else_=1.0)
