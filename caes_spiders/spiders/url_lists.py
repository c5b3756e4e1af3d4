"""URLs as people type them, or save them from an editor or a spreadsheet."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from caes_spiders.crawling.sites.sitemaps import MAX_SITEMAP_BYTES, SitemapError, sitemap_entries, sitemap_in
from caes_spiders.schema.errors import CaesError
from caes_spiders.spiders.url_tables import SCHEME, as_url, is_heading, page_columns, read_rows
from caes_spiders.text.urls import absolute_url
from caes_spiders.text.user_files import read_table

SPACED = re.compile(r"[,;|]*\s[\s,;|]*(?=https?://)", re.IGNORECASE)
JOINED = re.compile(r"[,;|]+(?=https?://)", re.IGNORECASE)
REMARK = re.compile(r"\s+(?:[#(\[]|//|[-–—]+\s)|\s\s|\t")
# What follows a space belongs to the URL if it goes on as URLs do, or if a query was under way.
CONTINUATION = re.compile(r"\S*\?\S*=\S* .*|.* \S*(?:[/?=]\S*|\.[a-z]{2,5})", re.IGNORECASE)
# A URL that ends so is whole, and what follows it is a remark.
ENDING = re.compile(r"https?://[^/]*(?:/|.*/|.*/\d+|/.*\.[a-z]{2,5})?[,;|]?", re.IGNORECASE)
URL_START = re.compile(r"https?://|www\.|\w\.[a-z]{2,}/", re.IGNORECASE)
MAX_PATH_LENGTH = 1000


def read_urls(value: str | Sequence[str], allow_files: bool = True) -> list[str]:
    """Return the URLs that a value lists, or that the file which it names does."""
    if not isinstance(value, str):
        return checked([url.strip() for url in value])
    if SCHEME.match(value := value.strip()):
        return checked(typed_urls(value))
    if not allow_files:
        raise CaesError("`urls` must be URLs that begin with http:// or https://.")
    path = Path(value).expanduser()
    if len(value) > MAX_PATH_LENGTH or not path.exists():
        raise CaesError(f"{value[:100]!r} is neither a file nor a URL that begins with http(s)://.")
    return sitemap_urls(path) or urls_in(read_table(path, URL_START), path)


def sitemap_urls(path: Path) -> list[str]:
    """Return what a saved XML sitemap or feed lists, or nothing for another kind of file."""
    try:
        with path.open("rb") as file:
            body = file.read(MAX_SITEMAP_BYTES + 1)
        content = sitemap_in(body)
        if not content or not (content.startswith(b"<") or path.suffix.lower() == ".gz"):
            return []
        if urls := [entry.url for entry in sitemap_entries(content, None)]:
            return urls
        raise SitemapError("it lists no URL")
    except (OSError, SitemapError) as error:
        raise CaesError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def checked(urls: list[str]) -> list[str]:
    for url in urls:
        if not (SCHEME.match(url) and absolute_url(None, url)) or re.search(r"[\t\r\n]", url):
            raise CaesError(f"{url[:100]!r} is not an http(s) URL.")
    return urls


def typed_urls(text: str) -> list[str]:
    """Part URLs at white space, and at a comma unless it stands in a URL that holds others."""
    urls: list[str] = []
    for part in SPACED.split(text.rstrip(",;")):
        start = 0
        for comma in JOINED.finditer(part):
            if len(SCHEME.findall(part, start, comma.start())) > 1:
                break
            urls.append(part[start : comma.start()])
            start = comma.end()
        urls.append(part[start:])
    return urls


def urls_in(text: str, name: Path | str) -> list[str]:
    """Return every page URL of a list or a table. Only a title, a header or a comment may have none."""
    rows = read_rows(text, name)
    columns = page_columns(rows)
    urls: list[str] = []
    for line, cells in rows:
        chosen = [cell for column, cell in enumerate(cells) if cell and column in columns]
        if found := [url for cell in chosen for url in cell_urls(cell, f"Line {line} of {name}")]:
            urls += found
        elif chosen and not any(map(is_heading, chosen)) and (urls or "://" in "".join(chosen)):
            raise CaesError(f"Line {line} of {name} holds no http(s) URL: {' '.join(chosen)[:80]!r}.")
    if not urls:
        raise CaesError(f"{name} lists no URL.")
    return urls


def cell_urls(cell: str, place: str) -> Iterator[str]:
    """Yield a cell's URLs, each without a remark that follows it."""
    for part in SPACED.split(cell):
        text = REMARK.split(part, maxsplit=1)[0].strip(",;|")
        first, space, _ = text.partition(" ")
        if space and SCHEME.match(text):
            if ENDING.fullmatch(first):
                text = first.rstrip(",;|")
            elif not CONTINUATION.fullmatch(text):
                raise CaesError(
                    f"{place}: is the space in {text[:100]!r} part of the URL? "
                    "Write it as %20, or put # before a remark."
                )
        if url := as_url(text):
            yield url.replace(" ", "%20")
