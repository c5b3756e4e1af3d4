"""The formats, by the endings of their files."""

from importlib.util import find_spec
from typing import IO

from caes_spiders.export.columns import Layout
from caes_spiders.export.feed import Feed
from caes_spiders.export.flat import CsvFeed, ParquetFeed, XlsxFeed
from caes_spiders.export.nested import JsonFeed, JsonLinesFeed, XmlFeed
from caes_spiders.schema.errors import CaesError

FORMATS: dict[str, type[Feed]] = {
    "jsonl": JsonLinesFeed,
    "json": JsonFeed,
    "xml": XmlFeed,
    "csv": CsvFeed,
    "xlsx": XlsxFeed,
    "parquet": ParquetFeed,
}


def check_format(name: str) -> None:
    if name == "parquet" and not find_spec("pyarrow"):
        raise CaesError("Parquet needs pyarrow: install CaES with the `parquet` extra.")


def open_feed(name: str, file: IO[bytes], layout: Layout) -> Feed:
    check_format(name)
    return FORMATS[name](file, layout)
