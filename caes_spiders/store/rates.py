"""The exchange rates that the user has set or loaded."""

from collections.abc import Sequence
from typing import cast

from sqlalchemy import Connection, delete, select, update

from caes_spiders.offers.rates import OWN, Rates
from caes_spiders.schema.catalogue import Rate
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import upsert


def read_rates(connection: Connection) -> Rates:
    return Rates(cast(Rate, dict(row)) for row in connection.execute(select(t.rates)).mappings())


def store_rates(connection: Connection, rates: Sequence[Rate]) -> None:
    upsert(connection, t.rates, rates)
    forget_conversions(connection)


def remove_rate(connection: Connection, currency: str) -> bool:
    """Remove the user's own rate for a currency. Tell whether there was one."""
    forget_conversions(connection)
    return bool(connection.execute(delete(t.rates).filter_by(currency=currency, source=OWN)).rowcount)


def forget_conversions(connection: Connection) -> None:
    connection.execute(update(t.items).filter_by(pending=None).values(pending="standing"))
    connection.execute(delete(t.ready_runs))
