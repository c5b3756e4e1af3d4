"""The offers below the user's prices that a watch has not told of yet."""

from collections.abc import Collection
from decimal import Decimal

from sqlalchemy import Connection, delete, select

from caes_spiders.offers.catalogue.standing import is_cheaper
from caes_spiders.schema.catalogue import ReportRow, Rival
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import add, rows_among
from caes_spiders.store.catalogue.standings import report_rows


def new_undercuts(
    connection: Connection, watch_id: int, products: Collection[str]
) -> list[tuple[ReportRow, Rival]]:
    """Return the offers of these products that have come below an item's price, or fallen further.

    They count as told from now on, until they no longer undercut it.
    """
    stored = connection.execute(select(t.told_undercuts).filter_by(watch_id=watch_id))
    told = {(row.item_id, row.key): row.price for row in stored}
    ids = {row.item_id for row in rows_among(connection, t.matches.c.product, products)}
    rows = [row for row in rows_among(connection, t.items.c.id, ids) if row.rank != 1 or told]
    news, lasting = [], {}
    for row, report in zip(rows, report_rows(connection, rows), strict=True):
        for rival in report["rivals"]:
            before, price = told.get(pair := (row.id, rival["key"])), rival["price"] or "0"
            if before and rival["verdict"] == "unknown":
                lasting[pair] = before
            elif rival["product_key"] in products and is_cheaper(rival, report):
                lasting[pair] = price
                if not before or Decimal(price) < Decimal(before):
                    news.append((report, rival))
    connection.execute(delete(t.told_undercuts).filter_by(watch_id=watch_id))
    add(
        connection,
        t.told_undercuts,
        [
            {"watch_id": watch_id, "item_id": i, "key": key, "price": price}
            for (i, key), price in lasting.items()
        ],
    )
    return news
