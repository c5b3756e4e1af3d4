"""A table as Parquet, with the schema's types, written a group of rows at a time."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import IO, Any, get_args, get_origin

import pyarrow
from pyarrow.parquet import ParquetWriter

from caes_spiders.export.columns import member_type
from caes_spiders.schema.stored import field_hints

GROUP_ROWS = 1000
PLAIN_TYPES = {
    int: pyarrow.int64(),
    float: pyarrow.float64(),
    bool: pyarrow.bool_(),
    # The widest that DuckDB reads, with room for any price that a page can state.
    Decimal: pyarrow.decimal128(38, 10),
    date: pyarrow.date32(),
    datetime: pyarrow.timestamp("ms", "UTC"),
}


def arrow_type(hint: Any) -> Any:
    if get_origin(hint) is list:
        return pyarrow.list_(arrow_type(member_type("", get_args(hint)[0])))
    if get_origin(hint) is dict:
        return pyarrow.map_(pyarrow.string(), arrow_type(get_args(hint)[1]))
    if hint in PLAIN_TYPES or not (hints := field_hints(hint)):
        return PLAIN_TYPES.get(hint, pyarrow.string())
    return pyarrow.struct({name: arrow_type(member_type(name, member)) for name, member in hints.items()})


class ParquetSheet:
    def __init__(self, file: IO[bytes], types: Mapping[str, Any]) -> None:
        self.schema = pyarrow.schema({heading: arrow_type(hint) for heading, hint in types.items()})
        self.writer = ParquetWriter(file, self.schema, compression="zstd")
        self.rows: list[dict[str, Any]] = []

    def add(self, values: Iterable[object]) -> None:
        self.rows.append(dict(zip(self.schema.names, values, strict=True)))
        if len(self.rows) == GROUP_ROWS:
            self.write_group()

    def write_group(self) -> None:
        self.writer.write_table(pyarrow.Table.from_pylist(self.rows, self.schema))
        self.rows = []

    def close(self) -> None:
        self.write_group()
        self.writer.close()
