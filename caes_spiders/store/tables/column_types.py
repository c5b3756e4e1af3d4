"""What the tables are made of. Times are stored in UTC."""

import json
from datetime import UTC, datetime
from typing import Any

import zstandard
from sqlalchemy import (
    Column,
    Dialect,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Text,
    TypeDecorator,
)

metadata = MetaData()


class PackedJSON(TypeDecorator[Any]):
    """JSON, compressed with Zstandard."""

    impl, cache_ok = LargeBinary, True

    def process_bind_param(self, value: Any, dialect: Dialect) -> bytes | None:
        return None if value is None else zstandard.compress(json.dumps(value).encode())

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Any:
        return value and json.loads(zstandard.decompress(value))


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


def packed_with() -> Column[Any]:
    """Return a reference to the dictionary that a row is compressed against, if there is one."""
    return Column("dictionary_id", ForeignKey("dictionaries.id"), index=True)


def texts(*names: str) -> list[Column[Any]]:
    return [Column(name, Text) for name in names]


def text_keys(*names: str) -> list[Column[Any]]:
    return [Column(name, Text, primary_key=True) for name in names]
