"""Reading and writing many rows at once, the same on SQLite and PostgreSQL."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from sqlalchemy import Column, ColumnElement, Connection, Row, Table, bindparam, select
from sqlalchemy.dialects import postgresql, sqlite

Value = TypeVar("Value")

VALUES_PER_QUERY = 5000


def insert_for(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    return (sqlite.insert if connection.dialect.name == "sqlite" else postgresql.insert)(table)


def rows_among(
    connection: Connection, column: Column[Any], values: Collection[object], *conditions: ColumnElement[bool]
) -> Iterator[Row[Any]]:
    """Yield the rows whose column has one of the values, however many those are."""
    for batch in in_batches(values):
        yield from connection.execute(select(column.table).where(column.in_(batch), *conditions))


def unindexed(column: Column[int]) -> ColumnElement[int]:
    """Return a column for a condition that many rows meet, which SQLite would take for the best way in."""
    return column + 0


def in_batches(values: Collection[Value], size: int = VALUES_PER_QUERY) -> Iterator[list[Value]]:
    listed = list(values)
    return (listed[start : start + size] for start in range(0, len(listed), size))


def add(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        connection.execute(table.insert(), rows)


def amend(connection: Connection, table: Table, rows: Mapping[int, Mapping[str, Any]]) -> None:
    """Set the given columns of rows, by their ids."""
    if rows:
        statement = table.update().where(table.c.id == bindparam("row_id"))
        connection.execute(statement, [{**row, "row_id": row_id} for row_id, row in rows.items()])


def upsert(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows, or where the primary key is taken, update the given columns."""
    if rows:
        insert = insert_for(connection, table)
        keys = [column.name for column in table.primary_key]
        changes = {name: insert.excluded[name] for name in rows[0] if name not in keys}
        connection.execute(
            insert.on_conflict_do_update(index_elements=keys, set_=changes)
            if changes
            else insert.on_conflict_do_nothing(),
            rows,
        )
