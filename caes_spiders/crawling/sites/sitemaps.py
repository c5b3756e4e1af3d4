"""Sitemaps in all their forms: XML, indexes, plain text, RSS and Atom, gzipped or not."""

import gzip
import html
import re
import zlib
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.plain import plain_string
from caes_spiders.text.data import markup_pattern
from caes_spiders.text.urls import absolute_url

# The protocol's limits for one file.
MAX_SITEMAP_BYTES, MAX_ENTRIES = 50 * 1024 * 1024, 50_000
USUAL_PLACES = ("/sitemap.xml", "/sitemap_index.xml", "/wp-sitemap.xml", "/sitemap.xml.gz", "/sitemap.txt")
SNIFFED_LENGTH = 4000
ROOT = re.compile(
    rb"\s*(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)\s*)*+<(?:\w+:)?(?:urlset|sitemapindex|rss|feed|RDF)[\s>/]",
    re.DOTALL,
)
TEXT_START = re.compile(rb"\s*https?://[^\s<>]+[ \t]*(?:[\r\n]|$)", re.IGNORECASE)
# Shops write bare ampersands, HTML's entities, control characters and unclosed tags. An XML parser refuses
# those or, where it recovers, silently changes and loses the later URLs. So each tag is read by itself.
CDATA = r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)"
TAG = re.compile(
    rf"<!--.*?(?:-->|\Z)|<(?P<name>[/\w:.-]++)(?P<attributes>[^<>]*+)>?(?P<text>(?:{CDATA}|[^<]+)*)",
    re.DOTALL,
)
ESCAPED = re.compile(rf"{CDATA}|&#?\w{{1,10}};", re.DOTALL)
ATTRIBUTE = re.compile(r"""\s(rel|href)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
# By the root, the tag that begins an entry and the one that holds its URL.
ENTRY_TAGS = {
    "urlset": ("url", "loc"),
    "sitemapindex": ("sitemap", "loc"),
    "rss": ("item", "link"),
    "RDF": ("item", "link"),
    "feed": ("entry", "link"),
}
NAMED_SITEMAP = markup_pattern("site_words", "sitemap")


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


def sitemap_entries(content: bytes, base: str | None) -> Iterator[Entry]:
    """Yield the URLs that a sitemap lists. Raise `SitemapError` after the last that it may list."""
    listed = xml_entries(content) if content.startswith(b"<") else text_entries(content)
    for reference, is_sitemap in islice(listed, MAX_ENTRIES):
        if url := absolute_url(base, reference):
            yield Entry(url, is_sitemap)
    if next(listed, None):
        raise SitemapError(f"it lists more than the {MAX_ENTRIES:,} URLs that a sitemap may")


def xml_entries(content: bytes) -> Iterator[Entry]:
    tags = (tag for tag in TAG.finditer(html_to_unicode(None, content)[1]) if tag["name"])
    root = next((tag for tag in tags if tag["name"].rpartition(":")[2] in ENTRY_TAGS), None)
    if not root or root["attributes"].endswith("/") or root["name"].endswith("/"):
        return
    prefix, colon, kind = root["name"].rpartition(":")
    entry, holder = ({name, prefix + colon + name} for name in ENTRY_TAGS[kind])
    has_begun = is_closed = False
    for tag in tags:
        has_begun |= tag["name"] in entry
        is_closed = tag["name"] == f"/{root['name']}" or (is_closed and tag["name"] not in holder)
        if has_begun and tag["name"] in holder:
            given = {name: one or other for name, one, other in ATTRIBUTE.findall(tag["attributes"])}
            is_cut = tag.end() == len(tag.string)
            if given.get("rel", "alternate") == "alternate" and not is_cut:
                yield Entry(unescaped(given.get("href") or tag["text"]), is_sitemap=kind == "sitemapindex")
    if not is_closed:
        raise SitemapError("it is cut off")


def unescaped(text: str) -> str:
    """Only an entity with its semicolon counts, since `&copy=1` is a parameter."""
    return plain_string(ESCAPED.sub(lambda found: found[1] or html.unescape(found[0]), text)).strip()


def text_entries(content: bytes) -> Iterator[Entry]:
    lines = (line[0].decode("utf-8", "replace").strip() for line in re.finditer(rb"[^\r\n]+", content))
    return (Entry(line, is_sitemap=False) for line in lines if line.lower().startswith("http"))
