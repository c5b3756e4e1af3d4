"""Tables as CSV and XLSX, a row at a time. Text from pages stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import IO, Any

# Excel refuses more rows than this on a sheet. It refuses much longer cells too, and in a CSV file it
# reads the rest of one as further rows.
MAX_CELL_LENGTH, MAX_ROWS = 32_000, 1_048_576
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# XLSX spells these as _xHHHH_, and so must spell the opening of such a text too.
NOT_XML = re.compile(r"[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")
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
    return f"'{text}" if FORMULA.match(text) and not isinstance(value, Decimal | float | int) else text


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
        import openpyxl

        self.file, self.book = file, openpyxl.Workbook(write_only=True)
        self.filled: set[int] = set()
        """The numbers of the sheets that have rows."""

    def close(self) -> None:
        self.book.active = min(self.filled, default=0)
        self.book.save(self.file)


class Worksheet:
    """A table in a workbook, under a frozen header. Rows past Excel's limit go on in a further sheet."""

    def __init__(self, workbook: Workbook, name: str) -> None:
        self.workbook, self.name = workbook, name
        self.sheet = workbook.book.create_sheet(name)
        self.header: Sequence[str] = ()
        self.sheets, self.row = 1, 0

    def begin(self, header: Sequence[str]) -> None:
        from openpyxl.styles import Font
        from openpyxl.utils import get_column_letter

        self.header, self.row = header, 0
        self.sheet.freeze_panes = "A2"
        cells = [self.cell(heading) for heading in header]
        for column, (heading, one) in enumerate(zip(header, cells, strict=True), 1):
            width = WIDE_WIDTH if heading in WIDE_COLUMNS else USUAL_WIDTH
            self.sheet.column_dimensions[get_column_letter(column)].width = width
            one.font = Font(bold=True)
        self.sheet.append(cells)

    def add(self, values: Iterable[object]) -> None:
        if self.row + 1 == MAX_ROWS:
            self.sheets += 1
            self.sheet = self.workbook.book.create_sheet(f"{self.name} {self.sheets}")
            self.begin(self.header)
        self.row += 1
        self.workbook.filled.add(self.workbook.book.index(self.sheet))
        self.sheet.append([None if value is None else self.cell(value) for value in values])

    def cell(self, value: object) -> Any:
        from openpyxl.cell import WriteOnlyCell

        written = WriteOnlyCell(self.sheet)
        if isinstance(value, Decimal):
            written.value, written.number_format = value, "#,##0.00#"
        elif isinstance(value, datetime):
            written.value, written.number_format = value.replace(tzinfo=None), "yyyy-mm-dd hh:mm:ss"
        elif isinstance(value, date):
            written.value, written.number_format = value, "yyyy-mm-dd"
        elif isinstance(value, int | float):
            written.value = value
        elif text := as_text(value):
            written.value = NOT_XML.sub(lambda sign: f"_x{ord(sign[0]):04X}_", fitted(text))
            # openpyxl takes text that begins with "=" for a formula.
            written.data_type, written.number_format = "s", "@"
        return written
