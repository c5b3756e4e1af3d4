"""A CSV file, a workbook or a Google Merchant feed as rows of cells."""

import csv
import io
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from caes_spiders.page.feed_items import feed_items
from caes_spiders.schema.errors import CaesError
from caes_spiders.text.user_files import is_workbook, read_text, read_workbook

SEPARATORS = ",;\t|"
# The header is among this many of a table's first filled rows.
HEAD_ROWS = 30
FEED_ENDINGS = (".xml", ".rss", ".atom")
FEED_FIELDS = (
    "id", "title", "price", "sale_price", "sale_price_effective_date", "gtin", "mpn", "brand", "link",
    "color", "size", "shipping", "cost_of_goods_sold",
)  # fmt: skip

Cell: TypeAlias = str | int | float
"""Only a workbook has numbers. Those need no guess at their decimal mark."""


class Row(NamedTuple):
    line: int
    cells: list[Cell]


def read_tables(path: Path, header_score: Callable[[Row], int]) -> dict[str, list[Row]]:
    """Return the filled rows of each sheet. Text is split by the separator that gives the best header."""
    if is_workbook(path):
        return {
            name: filled(Row(line, list(map(as_cell, cells))) for line, cells in enumerate(rows, 1))
            for name, rows in read_workbook(path).items()
        }
    if path.suffix.lower() in FEED_ENDINGS:
        return {"": list(feed_rows(path))}
    text = read_text(path)

    def merit(separator: str) -> tuple[int, int]:
        head = filled(islice(text_rows(text, separator, path, is_strict=False), HEAD_ROWS))
        return max(map(header_score, head), default=0), min((len(row.cells) for row in head[-3:]), default=0)

    return {"": filled(text_rows(text, max(SEPARATORS, key=merit), path, is_strict=True))}


def filled(rows: Iterator[Row]) -> list[Row]:
    return [row for row in rows if any(cell != "" for cell in row.cells)]


def as_cell(value: object) -> Cell:
    if isinstance(value, int | float):
        return value
    return "" if value is None else " ".join(str(value).replace("\ufeff", "").split())


def text_rows(text: str, separator: str, path: Path, *, is_strict: bool) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=is_strict)
    line = 1
    try:
        for cells in reader:
            yield Row(line, list(map(as_cell, cells)))
            line = reader.line_num + 1
    except csv.Error as error:
        if is_strict:
            raise CaesError(f"Line {line} of {path} cannot be read: {error}. Check its quotes.") from error


def feed_rows(path: Path) -> Iterator[Row]:
    """Yield a header, and a row for each item of an RSS or Atom feed."""
    yield Row(0, list(FEED_FIELDS))
    for line, parts in feed_items(path):
        yield Row(line, [as_cell(parts.get(name)) for name in FEED_FIELDS])
