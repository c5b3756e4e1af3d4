"""Addresses as people type them, or save them from an editor or a spreadsheet."""

import csv
import re
from pathlib import Path

from caes_spiders.errors import CaesError
from caes_spiders.page.urls import absolute_url, split_host
from caes_spiders.user_files import read_text

SCHEME = re.compile(r"https?://", re.IGNORECASE)
BETWEEN_ADDRESSES = re.compile(r"[\s,;|]+(?=https?://)", re.IGNORECASE)
BARE_ADDRESS = re.compile(r"[\w.-]+\.[a-z]{2,}(?::\d+)?(?:[/?]\S*)?", re.IGNORECASE)
ADDRESS_HEADING = re.compile(r"(?:page[ _]?)?(?:urls?|links?|address(?:es)?)", re.IGNORECASE)
SEPARATORS = "\t;,|"


def read_urls(value: str, allow_files: bool = True) -> list[str]:
    """Return the addresses that a value lists, or that the file which it names does."""
    if SCHEME.match(value := value.strip()):
        parts = [part.rstrip(",;") for part in BETWEEN_ADDRESSES.split(value)]
        if wrong := [part for part in parts if not as_address(part) or re.search(r"[\t\r\n]", part)]:
            raise CaesError(f"{wrong[0][:100]!r} is not an http(s) address.")
        return parts
    if not allow_files:
        raise CaesError("`urls` must be addresses that begin with http:// or https://.")
    path = Path(value).expanduser()
    if len(value) > 1000 or not path.exists():
        raise CaesError(f"{value[:100]!r} is neither a file nor an address that begins with http(s)://.")
    try:
        return addresses_in(read_text(path), path)
    except csv.Error as error:
        raise CaesError(f"{path} is not a list of addresses: {error}.") from error


def addresses_in(text: str, path: Path) -> list[str]:
    """Return every address of a list or a table. Only a title, a header or a comment may have none."""
    lines = [line.strip(" \ufeff") for line in text.split("\n")]
    lines = ["\n" if line.startswith("#") else f"{line}\n" for line in lines]
    separator, column = separator_of(lines, path), None
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    addresses: list[str] = []
    for row in rows:
        cells = [cell.strip() for cell in row]
        parts = [
            part
            for cell in cells[slice(column, None)][: None if column is None else 1]
            for part in split(cell)
        ]
        if found := [address for part in parts if (address := as_address(part))]:
            addresses += found
        elif not addresses and not any("://" in part for part in parts):
            column = next(
                (place for place, cell in enumerate(cells) if ADDRESS_HEADING.fullmatch(cell)), column
            )
        elif any(parts) and not any(map(ADDRESS_HEADING.fullmatch, parts)):
            shown = " ".join(parts)[:80]
            raise CaesError(f"Line {rows.line_num} of {path} holds no http(s) address: {shown!r}.")
    if not addresses:
        raise CaesError(f"{path} lists no address.")
    return addresses


def split(cell: str) -> list[str]:
    """Return a cell's addresses, each without a remark that follows it."""
    parts = BETWEEN_ADDRESSES.split(cell)
    return [part.split()[0].rstrip(",;|") if SCHEME.match(part) else part.strip(",;|") for part in parts]


def separator_of(lines: list[str], path: Path) -> str:
    """Return what parts the columns. An address may hold a comma, so that alone makes no table."""
    filled = [line.strip() for line in lines[:1000] if line.strip(f' \n"{SEPARATORS}')]
    listed = [line for line in filled if SCHEME.search(line)] or filled[1:]
    heads = [line for line in filled[:5] if not SCHEME.search(line)]
    for separator in SEPARATORS:
        if not listed or 2 * sum(separator in line for line in listed) <= len(listed):
            continue
        outside = re.compile(rf'(?:^[^:]*|"){re.escape(separator)}|{re.escape(separator)}(?:[ "]|\w+ |$)')
        if separator in "\t|" or any(separator in line for line in heads) or any(map(outside.search, listed)):
            return separator
        if all(re.fullmatch(rf"[^?]*{separator}[\w ]+", line) for line in listed):
            raise CaesError(
                f"In {path}, is {separator!r} part of the addresses, or does a column follow? "
                "Add a header row, or put the addresses in double quotes."
            )
    return "\t"


def as_address(text: str) -> str | None:
    if BARE_ADDRESS.fullmatch(text) and (split_host(text).suffix or "/" in text or text.startswith("www.")):
        text = f"https://{text}"
    return text if SCHEME.match(text) and absolute_url(None, text) else None
