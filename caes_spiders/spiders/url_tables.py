"""A file of URLs as a table: its rows, and which of its columns lead to pages."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from caes_spiders.schema.errors import CaesError
from caes_spiders.text.data import phrase_pattern, phrases
from caes_spiders.text.urls import absolute_url, split_host

SCHEME = re.compile(r"https?://", re.IGNORECASE)
BARE_URL = re.compile(r"[\w.-]+\.[a-z]{2,}(?::\d+)?(?:[/?]\S*)?", re.IGNORECASE)
PICTURE = re.compile(r"[^?#]*\.(?:jpe?g|png|gif|webp|avif|svg|bmp|tiff?|ico|mp4)(?:[?#].*)?", re.IGNORECASE)
HOME_PAGE = re.compile(r"(?:https?://)?[^/?]*/?", re.IGNORECASE)
SEPARATORS = "\t;,|"
# The separator is told from this many rows, and a header is among the first few.
SAMPLE_ROWS, HEAD_ROWS = 1000, 5


class Row(NamedTuple):
    line: int
    cells: list[str]


def as_url(text: str) -> str | None:
    if BARE_URL.fullmatch(text) and (split_host(text).suffix or "/" in text or text.startswith("www.")):
        text = f"https://{text}"
    return text if SCHEME.match(text) and absolute_url(None, text) else None


def read_rows(text: str, name: Path | str) -> list[Row]:
    """Return the rows that are neither blank nor comments."""
    lines = [line.strip(" \ufeff") for line in text.split("\n")]
    lines = ["\n" if line.startswith("#") else f"{line}\n" for line in lines]
    separator = separator_of(lines, name)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if any("\n" in cell and holds_rows(cell, separator) for cell in cells):
                raise csv.Error("a double quote there is never closed, or closed by another row's")
            if any(stripped := [cell.strip() for cell in cells]):
                rows.append(Row(line, stripped))
            line = reader.line_num + 1
    except csv.Error as error:
        raise CaesError(f"Line {line} of {name} cannot be read: {error}. Check its quotes.") from error
    return rows


def holds_rows(cell: str, separator: str) -> bool:
    """Tell whether a cell of several lines has taken in rows of the table."""
    beside = re.escape(separator)
    return bool(re.search(rf"(?im){beside} *https?://|^https?://\S*{beside}|^https?://.*\n+(?!http|$)", cell))


def separator_of(lines: list[str], name: Path | str) -> str:
    """Return what parts the columns. A URL may hold a comma, so that alone makes no table."""
    filled = [line.strip() for line in lines[:SAMPLE_ROWS] if line.strip(f' \n"{SEPARATORS}')]
    listed = [line for line in filled if SCHEME.search(line)] or filled[1:]
    heads = [line for line in filled[:HEAD_ROWS] if not SCHEME.search(line)]
    # A cell may hold another separator, but the header has the true one.
    for separator in sorted(SEPARATORS, key=lambda sign: not any(sign in line for line in heads[-1:])):
        if not listed or 2 * sum(separator in line for line in listed) <= len(listed):
            continue
        sign = re.escape(separator)
        outside = re.compile(rf'(?:^[^:]*|"){sign}|{sign}(?:[ "]|\w+ |$)|^[^?]*{sign}https?://')
        if separator in "\t|" or any(separator in line for line in heads) or any(map(outside.search, listed)):
            return separator
        if all(re.fullmatch(rf"[^?]*{sign}[\w ]+", line) for line in listed):
            raise CaesError(
                f"In {name}, is {separator!r} part of the URLs, or does a column follow? "
                "Add a header row, or put the URLs in double quotes."
            )
    return "\t"


class Column(NamedTuple):
    heading: str
    urls: list[str]

    @property
    def merit(self) -> tuple[bool, bool, bool]:
        """Best is a column of no pictures, then one that names more than sites, then one headed so."""
        pictures = sum(bool(PICTURE.fullmatch(url)) for url in self.urls)
        is_named_pictures = phrase_pattern("url_lists", "picture").search(self.heading.lower())
        return (
            not is_named_pictures and 2 * pictures <= len(self.urls),
            not all(map(HOME_PAGE.fullmatch, self.urls)),
            is_heading(self.heading),
        )


def page_columns(rows: list[Row]) -> set[int]:
    """Return the columns to crawl: of those that hold URLs, the ones of the best merit."""
    headings: dict[int, str] = {}
    columns: dict[int, Column] = {}
    for row in rows:
        for place, cell in enumerate(row.cells):
            if url := as_url(re.split(r"\s", cell, maxsplit=1)[0].rstrip(",;|")):
                columns.setdefault(place, Column(headings.get(place, ""), [])).urls.append(url)
            elif not columns:
                headings[place] = cell
    if not columns:
        return {0}
    best = max(column.merit for column in columns.values())
    return {place for place, column in columns.items() if column.merit == best}


def is_heading(cell: str) -> bool:
    """Tell whether a cell says that its column leads to pages."""
    return " ".join(re.split(r"[\s_-]+", cell.lower())) in phrases("url_lists", "page")
