"""Reading the text files and the tables that users bring."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import ROUND_HALF_UP, Context, Decimal
from pathlib import Path
from typing import Any, TextIO

from w3lib.encoding import read_bom

from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.user_schema import parse_schema

MAX_FILE_BYTES = 50 * 1024 * 1024
WORKBOOKS, OTHER_SPREADSHEETS = (".xlsx", ".xlsm"), (".xls", ".xlsb", ".ods", ".numbers")
MAX_COLUMNS = 200
# The decimals of a number format such as "#,##0.00", and the currency of "[$CHF-807] 0.00" or '0.00 "Kč"'.
CENTS = re.compile(r"0\.(00+)(?![0#%E])")
FORMAT_SIGN = re.compile(r'\[\$([^-\]]+)|" ?([^"\s]+) ?"|(?<![\[_])([$€£¥₹₽₺₴])')
WIDE = Context(prec=400)
NOT_TEXT = "{} is not UTF-8 text. Save it with that encoding."


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open a file as UTF-8, or as what its byte-order mark says. Lines end in a line feed."""
    try:
        with path.open("rb") as file:
            encoding, mark = read_bom(file.peek(4))
            file.read(len(mark or b""))
            yield io.TextIOWrapper(file, encoding or "utf-8")
    except OSError as error:
        raise CaesError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeError:
        raise CaesError(NOT_TEXT.format(path)) from None


def read_text(path: Path) -> str:
    """Return the text of a file that is small enough to hold in memory."""
    with open_text(path) as file:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise CaesError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MB. Split it.")
        text = file.read()
    if "\0" in text:
        raise CaesError(NOT_TEXT.format(path))
    return text


def is_workbook(path: Path) -> bool:
    if path.suffix.lower() in OTHER_SPREADSHEETS:
        raise CaesError(f"CaES cannot read a spreadsheet like {path}. Save it as XLSX or CSV.")
    return path.suffix.lower() in WORKBOOKS


def read_table(path: Path, sign: re.Pattern[str]) -> str:
    """Return a text file's text or, as rows with tabs, a workbook's one sheet in which `sign` is found."""
    if not is_workbook(path):
        return read_text(path)
    sheets = {name: with_tabs(rows) for name, rows in read_workbook(path).items()}
    names = [name for name, text in sheets.items() if sign.search(text)]
    if names[1:]:
        raise CaesError(f"Which sheet of {path} is meant: {' or '.join(names)}? Save that one by itself.")
    return sheets[names[0]] if names else next(filter(None, sheets.values()), "")


def read_workbook(path: Path) -> dict[str, list[list[object]]]:
    """Return the rows of each visible sheet, each up to its last filled cell."""
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
                raise ValueError(f"it holds more than {MAX_FILE_BYTES >> 20} MB")
        sheets = {}
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # Some programs state too few rows.
                    sheets[sheet.title] = list(map(cell_values, sheet.iter_rows(max_col=MAX_COLUMNS)))
    except Exception as error:  # Each layer of a workbook has errors of its own.
        raise CaesError(f"Cannot read the workbook {path}: {error}. Save it as CSV.") from error
    return sheets


def cell_values(row: Sequence[Any]) -> list[object]:
    filled = {column: shown_value(cell) for column, cell in enumerate(row) if cell.value is not None}
    return [filled.get(column, "") for column in range(max(filled, default=-1) + 1)]


class Money(float):
    """A workbook's number, with the currency's sign or code that only its format states."""

    sign: str


def shown_value(cell: Any) -> object:
    """Return what a cell's format shows: the zeros of a code such as 007, or a price's cents and currency."""
    value, form = cell.value, (cell.number_format or "").partition(";")[0]
    if type(value) not in (int, float):
        return value
    if isinstance(value, int) and re.fullmatch("00+", form):
        return str(value).zfill(len(form))
    if cents := CENTS.search(form):
        value = float(Decimal(f"{value:.15g}").quantize(Decimal(10) ** -len(cents[1]), ROUND_HALF_UP, WIDE))
    if sign := FORMAT_SIGN.search(form):
        value = Money(value)
        value.sign = "".join(sign.groups("")).strip()
    return value


def with_tabs(rows: Sequence[Sequence[object]]) -> str:
    """Each row stays on one line, so that errors give the row's number."""
    text = io.StringIO()
    lines = ([" ".join(str(value).splitlines()) for value in row] for row in rows)
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(lines)
    return text.getvalue()


def schema_in(given: dict[str, Any] | str | None, *, allow_files: bool) -> dict[str, Any] | None:
    """Return the `schema` option's value, from its file where it names one."""
    if not isinstance(given, str):
        return given
    with about("schema"):
        if not allow_files:
            raise CaesError('Give the schema itself, such as {"properties": {"price": {"type": "number"}}}.')
        return parse_schema(read_text(Path(given).expanduser()))
