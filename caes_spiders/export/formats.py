"""The formats, by the endings of their files. Feeds, exports and menus all come from this table."""

from importlib.util import find_spec

from caes_spiders.export.feed import Feed
from caes_spiders.export.flat import CsvFeed, ParquetFeed, XlsxFeed
from caes_spiders.export.markdown.folder import MarkdownZip
from caes_spiders.export.nested import JsonFeed, JsonLinesFeed, XmlFeed
from caes_spiders.schema.errors import CaesError

FORMATS: dict[str, type[Feed]] = {
    "csv": CsvFeed,
    "xlsx": XlsxFeed,
    "json": JsonFeed,
    "jsonl": JsonLinesFeed,
    "parquet": ParquetFeed,
    "xml": XmlFeed,
    "zip": MarkdownZip,
}
FOLDER = "markdown"
"""The format of a name that ends in a slash."""


def check_format(name: str) -> None:
    if (feed := FORMATS.get(name)) and feed.needs and not find_spec(feed.needs):
        raise CaesError(f"{feed.label} needs {feed.needs}: install CaES with the `{name}` extra.")
