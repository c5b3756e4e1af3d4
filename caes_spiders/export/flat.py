"""The formats that are tables: CSV, XLSX and Parquet."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import IO, Any, Protocol

from caes_spiders.export.columns import Layout
from caes_spiders.export.feed import Feed
from caes_spiders.export.offer_rows import OfferRows
from caes_spiders.export.rows import Row, chunk_rows, page_rows, page_values, with_schemas
from caes_spiders.export.sheets import CsvSheet, Workbook, Worksheet
from caes_spiders.export.value_types import typed
from caes_spiders.schema.result import Result

PAGE_SHEET_COLUMNS = (
    "url", "title", "site", "page_type", "topic", "language", "author", "published", "quality", "summary",
    "text", "query", "rank", "fetched_at",
)  # fmt: skip
DROP_COLUMNS = ("url", "reason", "detail")


class Sheet(Protocol):
    def add(self, values: list[Any]) -> None: ...


class FlatFeed(Feed):
    """One table. Rows of pages and passages are written as they come, and rows of offers at the end."""

    def __init__(self, file: IO[bytes], layout: Layout) -> None:
        super().__init__(file, layout)
        self.offers = OfferRows(layout) if layout.rows == "offers" else None
        if self.offers is None:
            self.begin(layout.columns())

    def begin(self, columns: Mapping[str, str]) -> None:
        self.types = self.layout.types_of(columns)
        self.sheet = self.open_sheet(columns)

    @abstractmethod
    def open_sheet(self, columns: Mapping[str, str]) -> Sheet: ...

    def write(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self.sheet.add(typed_values(self.types, row))

    def add(self, result: Result) -> None:
        if self.offers is not None:
            self.offers.add(result)
        elif self.layout.rows == "chunks":
            self.write(chunk_rows(result, self.types, self.layout.chunk_size))
        else:
            self.write(page_rows(result, self.types, self.layout.schemas))

    def close(self) -> None:
        if self.offers is not None:
            self.begin(self.offers.columns())
            self.write(self.offers)


def typed_values(types: Mapping[str, Any], row: Row) -> list[Any]:
    return [typed(hint, row.get(name)) for name, hint in types.items()]


class CsvFeed(FlatFeed):
    label, grows = "CSV", True

    def __init__(self, file: IO[bytes], layout: Layout, **dialect: Any) -> None:
        self.dialect = dialect
        super().__init__(file, layout)

    def open_sheet(self, columns: Mapping[str, str]) -> Sheet:
        return CsvSheet(self.file, list(columns.values()), **self.dialect)

    def write(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self.sheet.add([row.get(name) for name in self.types])


class ParquetFeed(FlatFeed):
    label, needs = "Parquet", "pyarrow"

    def open_sheet(self, columns: Mapping[str, str]) -> Sheet:
        from caes_spiders.export.parquet import ParquetSheet

        self.table = ParquetSheet(self.file, {heading: self.types[name] for name, heading in columns.items()})
        return self.table

    def close(self) -> None:
        super().close()
        self.table.close()


class XlsxFeed(FlatFeed):
    """Three sheets: each offer once or each passage, each page, and each drop."""

    label = "XLSX"

    def __init__(self, file: IO[bytes], layout: Layout) -> None:
        rows = "chunks" if layout.rows == "chunks" else "offers"
        self.workbook = Workbook(file)
        self.first_sheet, self.pages, self.drops = (
            Worksheet(self.workbook, name) for name in (rows, "pages", "drops")
        )
        self.page_types = layout.types_of(columns := layout.columns(PAGE_SHEET_COLUMNS))
        self.pages.begin(list(columns.values()))
        self.drops.begin(DROP_COLUMNS)
        super().__init__(file, replace(layout, rows=rows))

    def open_sheet(self, columns: Mapping[str, str]) -> Sheet:
        self.first_sheet.begin(list(columns.values()))
        return self.first_sheet

    def add(self, result: Result) -> None:
        super().add(result)
        own = {**(result.product or {}), **page_values(result)}
        for row in with_schemas(result, own, self.page_types, self.layout.schemas):
            self.pages.add(typed_values(self.page_types, row))

    def add_drop(self, url: str, reason: str, detail: str) -> None:
        self.drops.add((url, reason, detail))

    def close(self) -> None:
        super().close()
        self.workbook.close()
