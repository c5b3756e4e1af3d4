"""The queue of changed products, from which the groups and the catalogue are brought up to date."""

from sqlalchemy import ColumnElement, Connection, select

from caes_spiders.store import tables as t


def note_changed(connection: Connection, *conditions: ColumnElement[bool]) -> None:
    """Queue the products of the offers that meet the conditions."""
    products = select(t.offers.c.product).where(*conditions).distinct()
    connection.execute(t.changed_products.insert().from_select(["product"], products))
