"""What the tables are made of. Times are stored in UTC."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    Column,
    ForeignKey,
    Integer,
    MetaData,
    Text,
)

metadata = MetaData()


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def stamp(time: datetime) -> str:
    """Return a stored time in ISO 8601."""
    return time.replace(tzinfo=UTC).isoformat(timespec="seconds")


def stored_time(stamped: str) -> datetime:
    """Return a time in ISO 8601 as it is stored."""
    return datetime.fromisoformat(stamped).astimezone(UTC).replace(tzinfo=None)


def own_id() -> Column[Any]:
    return Column("id", Integer, primary_key=True)


def part_of(table: str, *, key: bool = False) -> Column[Any]:
    """Return a reference to the row that this one is deleted with."""
    return Column(
        f"{table}_id",
        ForeignKey(f"{table}s.id", ondelete="CASCADE"),
        primary_key=key,
        nullable=False,
        index=not key,
    )


def texts(*names: str) -> list[Column[Any]]:
    return [Column(name, Text) for name in names]


def text_keys(*names: str) -> list[Column[Any]]:
    return [Column(name, Text, primary_key=True) for name in names]
