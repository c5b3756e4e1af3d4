"""Results to the file or folder that a user names. A file is replaced only once the new one is whole."""

import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from caes_spiders.export.columns import Layout
from caes_spiders.export.drafts import replacing
from caes_spiders.export.feed import Feed
from caes_spiders.export.formats import FOLDER, FORMATS, check_format
from caes_spiders.export.markdown.folder import MarkdownFolder
from caes_spiders.export.sheets import CsvSheet, Workbook, Worksheet
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.result import Result

WHOLE = Layout()


def format_of(target: str | Path, formats: Iterable[str] = FORMATS) -> str:
    """Return the format that a name's ending asks for. A folder gets Markdown."""
    if os.fspath(target).endswith(("/", os.sep)):
        return FOLDER
    ending, known = Path(target).suffix.lower().lstrip("."), list(formats)
    if ending in known:
        check_format(ending)
        return ending
    if Path(target).is_dir():
        return FOLDER
    endings = ", ".join(f".{name}" for name in known)
    raise CaesError(f"Cannot tell the format of {Path(target).name}: end it in {endings}, or / for a folder.")


def write_feed(
    results: Iterable[Result],
    target: str | Path,
    layout: Layout = WHOLE,
    drops: Iterable[tuple[str, str, str]] = (),
) -> None:
    with ExitStack() as stack:
        if (name := format_of(target)) == FOLDER:
            feed: Feed = MarkdownFolder(Path(target), layout)
        else:
            feed = FORMATS[name](stack.enter_context(replacing(Path(target))), layout)
        for result in results:
            feed.add(result)
        for drop in drops:
            feed.add_drop(*drop)
        feed.close()


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write any table as CSV or XLSX. There a `Decimal` is a number, and text stays text."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise CaesError(f"Cannot write {path.name}: end it in .csv or .xlsx.")
    with replacing(path) as file:
        if path.suffix.lower() == ".csv":
            sheet = CsvSheet(file, header)
            for row in rows:
                sheet.add(row)
            return
        workbook = Workbook(file)
        worksheet = Worksheet(workbook, "table")
        worksheet.begin(header)
        for row in rows:
            worksheet.add(row)
        workbook.close()
