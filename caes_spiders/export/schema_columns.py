"""The typed columns of a schema: one for each value of `data`, or of a kind of `thing`."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from caes_spiders.schema.result import Result
from caes_spiders.schema.user_schema import Wanted

# A `date-time` stays text, since a page may give no time of day, or no zone.
TYPES = {"number": float, "integer": int, "boolean": bool, "date": date, "decimal": Decimal}


class Column(NamedTuple):
    keys: tuple[str, ...]
    hint: Any


class SchemaColumns:
    """A schema's first list of objects gives a row for each of them, and a column for each property."""

    def __init__(self, schemas: Sequence[Wanted]) -> None:
        self.listed: tuple[str, ...] = ()
        found = (column for schema in schemas for column in self.columns_of(schema, (schema.name or "data",)))
        self.columns = {".".join(column.keys): column for column in found}
        self.has_data = any(not schema.name for schema in schemas)

    def columns_of(self, wanted: Wanted, keys: tuple[str, ...]) -> Iterator[Column]:
        if wanted.item and wanted.item.properties and self.listed in ((), keys):
            self.listed, wanted = keys, wanted.item
        if wanted.properties:
            for one in wanted.properties:
                yield from self.columns_of(one, (*keys, one.name))
        else:
            hint: Any = TYPES.get((wanted.item or wanted).type, str)
            yield Column(keys, list[hint] if wanted.item else hint)

    def of_page(self, result: Result) -> dict[str, Any]:
        return {name: value_at(vars(result), column.keys) for name, column in self.columns.items()}

    def of_objects(self, result: Result) -> list[dict[str, Any]]:
        depth = len(self.listed)
        inside = {
            name: one.keys[depth:] for name, one in self.columns.items() if one.keys[:depth] == self.listed
        }
        objects = value_at(vars(result), self.listed) if self.listed else None
        return [{name: value_at(one, keys) for name, keys in inside.items()} for one in objects or ()]


def value_at(value: Any, keys: tuple[str, ...]) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value
