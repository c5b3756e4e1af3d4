"""The formats as Scrapy's item exporters, for `FEED_EXPORTERS`."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from scrapy.exporters import BaseItemExporter, JsonItemExporter, JsonLinesItemExporter

from caes_spiders.export.columns import Layout
from caes_spiders.export.feed import Feed
from caes_spiders.export.formats import FORMATS
from caes_spiders.export.markdown_folder import write_page
from caes_spiders.export.nested import chosen_values
from caes_spiders.schema.result import Result
from caes_spiders.schema.run import DroppedPage

# Scrapy hands these to every exporter. Any other option is the format's own, such as CSV's `delimiter`.
SCRAPY_OPTIONS = ("fields_to_export", "encoding", "indent", "export_empty_fields")


def layout_for(
    fields: Mapping[str, str] | Iterable[str] | None, rows: str = "pages", asked: Sequence[str] = ()
) -> Layout:
    """Return the layout for Scrapy's `fields`, which are names, or headings by name."""
    headings = dict(fields) if isinstance(fields, Mapping) else {name: name for name in fields or ()}
    return Layout(rows, headings, asked)


class FeedExporter(BaseItemExporter):
    """Hands the items to the `Feed` of its format."""

    format: str
    feed: Feed

    def __init__(
        self,
        file: BinaryIO,
        rows: str = "pages",
        asked: Sequence[str] = (),
        drops: Sequence[DroppedPage] = (),
        **options: Any,
    ) -> None:
        usual = {name: options.pop(name) for name in SCRAPY_OPTIONS if name in options}
        super().__init__(**usual)
        self.file, self.options, self.drops = file, options, drops
        self.layout = layout_for(self.fields_to_export, rows, asked)

    def start_exporting(self) -> None:
        self.feed = FORMATS[self.format](self.file, self.layout, **self.options)

    def export_item(self, item: Any) -> None:
        # In a user's own project, their other items come here too.
        if isinstance(item, Result):
            self.feed.add(item)

    def finish_exporting(self) -> None:
        for drop in self.drops:
            self.feed.add_drop(drop["url"], drop["reason"], drop["detail"])
        self.feed.close()


class MarkdownExporter(BaseItemExporter):
    """Its storage hands it a folder in place of a file."""

    def __init__(self, folder: Path, **options: Any) -> None:
        super().__init__(**options)
        self.folder = folder

    def export_item(self, item: Any) -> None:
        if isinstance(item, Result):
            write_page(item, self.folder)


class CsvExporter(FeedExporter):
    format = "csv"


class XlsxExporter(FeedExporter):
    format = "xlsx"


class ParquetExporter(FeedExporter):
    format = "parquet"


class XmlExporter(FeedExporter):
    format = "xml"


class ChosenFields(BaseItemExporter):
    """Lets an exporter of Scrapy's take a column's name, or a path, among its `fields`."""

    def __init__(
        self, file: BinaryIO, rows: str = "pages", asked: Sequence[str] = (), **options: Any
    ) -> None:
        options.pop("drops", None)
        self.layout = layout_for(options.pop("fields_to_export", None), rows, asked)
        super().__init__(file=file, **options)

    def export_item(self, item: Any) -> None:
        super().export_item(chosen_values(item, self.layout))  # type: ignore[safe-super]


class JsonExporter(ChosenFields, JsonItemExporter):
    pass


class JsonLinesExporter(ChosenFields, JsonLinesItemExporter):
    pass
