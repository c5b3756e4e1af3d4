"""Tables as CSV and XLSX, a row at a time. Text from pages stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import IO, Any

# Excel refuses more rows than this on a sheet. It refuses much longer cells too, and in a CSV file it
# reads the rest of one as further rows.
MAX_CELL_LENGTH, MAX_ROWS = 32_000, 1_048_576
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
USUAL_WIDTH, WIDE_WIDTH = 16, 45
WIDE_COLUMNS = ("name", "url", "page_url", "title", "detail")


def as_text(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(as_text, value))
    if isinstance(value, Mapping):
        return " ".join(as_text(member) for member in value.values() if member is not None)
    return "" if value is None else str(value)


def fitted(text: str) -> str:
    """Return a text that fits in a cell, and that says so where it was cut."""
    if len(text) <= MAX_CELL_LENGTH:
        return text
    return f"{text[:MAX_CELL_LENGTH]}… [cut here; JSON and Parquet have all {len(text):,} characters]"


def cell(value: object) -> str:
    """Return a value as text that no spreadsheet runs as a formula."""
    text = fitted(as_text(value))
    return f"'{text}" if FORMULA.match(text) else text


class CsvSheet:
    def __init__(self, file: IO[bytes], header: Sequence[str], **dialect: Any) -> None:
        """Begin the file with the header, unless it has rows already."""
        self.file, self.dialect = file, dialect
        if not file.seekable() or file.tell() == 0:
            file.write("\ufeff".encode())  # Without it, Excel takes the file for another encoding.
            self.add(header)

    def add(self, values: Iterable[object]) -> None:
        line = io.StringIO()
        csv.writer(line, **self.dialect).writerow(map(cell, values))
        self.file.write(line.getvalue().encode())


class Workbook:
    """An XLSX file. Its rows wait on disk, not in memory, until it is closed."""

    def __init__(self, file: IO[bytes]) -> None:
        import xlsxwriter

        options = {"constant_memory": True, "remove_timezone": True, "use_zip64": True}
        self.book = xlsxwriter.Workbook(file, options)
        self.bold = self.book.add_format({"bold": True})
        self.text = self.book.add_format({"num_format": "@"})
        self.money = self.book.add_format({"num_format": "#,##0.00#"})
        self.time = self.book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

    def close(self) -> None:
        from xlsxwriter.exceptions import FileCreateError

        sheets = self.book.worksheets()
        next((sheet for sheet in sheets if sheet.dim_rowmax), sheets[0]).activate()
        try:
            self.book.close()
        except FileCreateError as error:
            raise error.args[0] from None


class Worksheet:
    """A table in a workbook, under a frozen header. Rows past Excel's limit go on in a further sheet."""

    def __init__(self, workbook: Workbook, name: str) -> None:
        self.workbook, self.name = workbook, name
        self.sheet = workbook.book.add_worksheet(name)
        self.header: Sequence[str] = ()
        self.sheets, self.row = 1, 0

    def begin(self, header: Sequence[str]) -> None:
        self.header, self.row = header, 0
        self.sheet.freeze_panes(1, 0)
        for column, heading in enumerate(header):
            self.sheet.set_column(column, column, WIDE_WIDTH if heading in WIDE_COLUMNS else USUAL_WIDTH)
            self.write_text(column, heading, self.workbook.bold)

    def add(self, values: Iterable[object]) -> None:
        if self.row + 1 == MAX_ROWS:
            self.sheets += 1
            self.sheet = self.workbook.book.add_worksheet(f"{self.name} {self.sheets}")
            self.begin(self.header)
        self.row += 1
        for column, value in enumerate(values):
            if isinstance(value, bool):
                self.sheet.write_boolean(self.row, column, value)
            elif isinstance(value, Decimal):
                self.sheet.write_number(self.row, column, value, self.workbook.money)
            elif isinstance(value, int | float):
                self.sheet.write_number(self.row, column, value)
            elif isinstance(value, datetime):
                self.sheet.write_datetime(self.row, column, value, self.workbook.time)
            elif text := as_text(value):
                self.write_text(column, fitted(text), self.workbook.text)

    def write_text(self, column: int, text: str, style: Any) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own XML, but it escapes the parts of a rich string.
            self.sheet.write_rich_string(self.row, column, text[0], text[1], text[2:], style)
        else:
            self.sheet.write_string(self.row, column, text, style)
