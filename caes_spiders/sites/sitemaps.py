"""Sitemaps in all their forms: XML, indexes, plain text, RSS and Atom, gzipped or not."""

import gzip
import re
import zlib
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from typing import NamedTuple

from caes_spiders.errors import CaesError
from caes_spiders.page.urls import absolute_url
from caes_spiders.page.xml import xml_leaves

# The protocol's limits for one file.
MAX_SITEMAP_BYTES, MAX_ENTRIES = 50 * 1024 * 1024, 50_000
USUAL_PLACES = ("/sitemap.xml", "/sitemap_index.xml", "/wp-sitemap.xml", "/sitemap.xml.gz", "/sitemap.txt")
SNIFFED_LENGTH = 4000
ROOT = re.compile(
    rb"\s*(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)\s*)*+<(?:\w+:)?(?:urlset|sitemapindex|rss|feed|RDF)[\s>/]",
    re.DOTALL,
)
TEXT_START = re.compile(rb"\s*https?://[^\s<>]+[ \t]*(?:[\r\n]|$)", re.IGNORECASE)
# Protocols forbid a bare ampersand, but shops write it, and a parser would cut the address there.
BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.{0,8000}?\]\]>)|&(?!#?\w{1,10};)", re.DOTALL)
PAGE_PATHS = (("urlset", "url", "loc"), ("rss", "channel", "item", "link"), ("RDF", "item", "link"))
NAMED_SITEMAP = re.compile(r"sitemap|\.(?:xml|gz|txt|rss|atom)$|/(?:feed|rss|atom)/?$", re.IGNORECASE)


class SitemapError(CaesError):
    """A sitemap is damaged, or past the protocol's limits."""


class Entry(NamedTuple):
    url: str
    is_sitemap: bool


def may_be_sitemap(url: str) -> bool:
    return bool(NAMED_SITEMAP.search(url.partition("?")[0]))


def is_sitemap(body: bytes) -> bool:
    try:
        return bool(sitemap_in(body))
    except SitemapError:
        return False


def sitemap_in(body: bytes) -> bytes | None:
    """Return a file's content, unpacked, if it is a sitemap or a feed."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = gzip.GzipFile(fileobj=BytesIO(body)).read(MAX_SITEMAP_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise SitemapError(f"it cannot be unpacked ({error})") from error
    start = body[:SNIFFED_LENGTH].removeprefix(b"\xef\xbb\xbf")
    if not (ROOT.match(start) or TEXT_START.match(start)):
        return None
    if len(body) > MAX_SITEMAP_BYTES:
        raise SitemapError(f"it is larger than the {MAX_SITEMAP_BYTES >> 20} MB that a sitemap may be")
    return body.removeprefix(b"\xef\xbb\xbf").lstrip()


def sitemap_entries(content: bytes, address: str | None) -> Iterator[Entry]:
    """Yield the addresses that a sitemap lists. Raise `SitemapError` after the last that it may list."""
    listed = xml_entries(content) if content.startswith(b"<") else text_entries(content)
    for reference, is_sitemap in islice(listed, MAX_ENTRIES):
        if url := absolute_url(address, reference):
            yield Entry(url, is_sitemap)
    if next(listed, None):
        raise SitemapError(f"it lists more than the {MAX_ENTRIES:,} addresses that a sitemap may")


def xml_entries(content: bytes) -> Iterator[Entry]:
    for path, attributes, text in xml_leaves(BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", content)):
        if path == ("sitemapindex", "sitemap", "loc"):
            yield Entry(text, is_sitemap=True)
        elif path in PAGE_PATHS:
            yield Entry(text, is_sitemap=False)
        elif path == ("feed", "entry", "link") and attributes.get("rel", "alternate") == "alternate":
            yield Entry(attributes.get("href", ""), is_sitemap=False)


def text_entries(content: bytes) -> Iterator[Entry]:
    lines = (line[0].decode("utf-8", "replace").strip() for line in re.finditer(rb"[^\r\n]+", content))
    return (Entry(line, is_sitemap=False) for line in lines if line.lower().startswith("http"))
