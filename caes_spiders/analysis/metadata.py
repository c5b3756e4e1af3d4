"""A page's author, date and language: from its markup, or else from the text near its headline."""

import html
import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import Any

from caes_spiders.analysis.content.selection import Content
from caes_spiders.analysis.dates import find_date
from caes_spiders.analysis.headline import Headline, names_site
from caes_spiders.analysis.words import guess_language
from caes_spiders.data import phrase_pattern, phrases
from caes_spiders.page import Inside, Page
from caes_spiders.page.declared import Thing, types_of

LANGUAGE_TAG = re.compile(r"\s*([a-z]{2})(?![a-z])")
WRITTEN_WORK = re.compile(r"Article|Posting|Report|Question|Recipe|^Review$|^WebPage$")
AUTHOR_NAME = re.compile(r"author|byline|username|autor", re.IGNORECASE)
AFTER_NAME = re.compile(r" (?:on|in|am|le|[-–—/]) |[|•·(\d]|\b(?:Updated|Published|Posted|Last)\b")
AUTHOR_TAGS = (
    "author",
    "article:author",
    "parsely-author",
    "dc.creator",
    "citation_author",
    "sailthru.author",
)
DATE_TAGS = (
    "article:published_time", "datepublished", "date", "pubdate", "publish_date", "publish-date", "dc.date",
    "dcterms.created", "dc.date.issued", "citation_publication_date", "parsely-pub-date", "og:published_time",
)  # fmt: skip
MAX_NAME_LENGTH, MAX_BYLINE_LENGTH = 70, 160
# A byline stands within this many blocks before and after the headline.
BEFORE, AFTER = 4, 14


def find_language(page: Page, text: str | None) -> str | None:
    meta = page.markup.meta
    tag = (
        page.attribute(0, "lang")
        or page.attribute(0, "xml:lang")
        or meta.get("og:locale")
        or meta.get("language")
        or ""
    )
    declared = LANGUAGE_TAG.match(tag.lower())
    return guess_language(text or page.markup.title, declared[1] if declared else None)


def find_byline(
    page: Page, content: Content, headline: Headline, language: str | None
) -> tuple[str | None, str | None]:
    """Return the page's author and day of first publication."""
    blocks = byline_blocks(page, content, headline)
    return find_author(page, blocks), find_published(page, blocks, language)


def find_author(page: Page, blocks: list[int]) -> str | None:
    candidates = map(as_name, chain(declared_authors(page), shown_authors(page, blocks)))
    return next((name for name in candidates if name), None)


def declared_authors(page: Page) -> Iterator[str]:
    for work in written_works(page):
        authors = work.get("author")
        yield ", ".join(
            filter(
                None,
                (name_of(page, one) for one in (authors if isinstance(authors, list) else [authors])[:5]),
            )
        )
    yield from (
        page.markup.meta[tag]
        for tag in AUTHOR_TAGS
        if tag in page.markup.meta and not names_site(page, page.markup.meta[tag])
    )


def name_of(page: Page, author: Any) -> str:
    if isinstance(author, dict):
        same = (item for item in page.markup.items if "@id" in author and item.get("@id") == author["@id"])
        author = author.get("name") or next((item["name"] for item in same if "name" in item), None)
    return author if isinstance(author, str) else ""


def shown_authors(page: Page, blocks: list[int]) -> Iterator[str]:
    for index in blocks:
        if byline_pattern().match(text := page.blocks[index].text):
            yield text
    for node in byline_nodes(page, blocks):
        element = page.element(node)
        naming = f"{page.outline.classes[node]} {element.get('rel')} {element.get('itemprop')}"
        if AUTHOR_NAME.search(naming) or "/author/" in element.get("href", ""):
            yield from (
                page.blocks[index].text for index in page.blocks_of(node)[:2] if len(page.blocks_of(node)) > 1
            )
            yield page.text_of(node)


@cache
def byline_pattern() -> re.Pattern[str]:
    return re.compile(
        rf"(?i:{'|'.join(map(re.escape, phrases('metadata', 'by')))})(?:\s*:\s*|\s+(?![a-z])|$)"
    )


def as_name(text: str) -> str | None:
    text = clean(text[:500])
    if lead := byline_pattern().match(text):
        text = AFTER_NAME.split(text[lead.end() :])[0]
    name = text.strip(" ,:|-")
    is_name = 1 < len(name) <= MAX_NAME_LENGTH and "/" not in name and not find_date(name)
    return name if is_name and any(map(str.isalpha, name)) else None


def find_published(page: Page, blocks: list[int], language: str | None) -> str | None:
    """Return the day of first publication as YYYY-MM-DD."""
    days = (
        find_date(text[:MAX_BYLINE_LENGTH], language)
        for text in date_texts(page, blocks)
        if isinstance(text, str)
    )
    return next((day for day in days if day), None)


def date_texts(page: Page, blocks: list[int]) -> Iterator[Any]:
    yield from (work.get("datePublished") or work.get("dateCreated") for work in written_works(page))
    yield from map(page.markup.meta.get, DATE_TAGS)
    times = {
        page.blocks_of(node).start: page.attribute(node, "datetime") for node in page.nodes("time")[::-1]
    }
    updated = phrase_pattern("metadata", "updated")
    for index in sorted(
        blocks, key=lambda index: bool(updated.match(page.blocks[index].text.lower().removeprefix("last ")))
    ):
        yield from (times.get(index), page.blocks[index].text)
    yield page.address


def written_works(page: Page) -> list[Thing]:
    """Return the items that describe the page itself. On a product's page, reviews are other people's."""
    works = [item for item in page.markup.items if any(map(WRITTEN_WORK.search, types_of(item)))]
    reviews_are_own = len(page.markup.of_type("Review")) == 1 and not page.markup.of_type("Offer")
    return [work for work in works if reviews_are_own or "Review" not in types_of(work)][:5]


def byline_blocks(page: Page, content: Content, headline: Headline) -> list[int]:
    """Return the short blocks around the headline and the start of the content, nearest first."""
    starts = [*([] if headline.node is None else [headline.block]), *content.kept[:2]]
    near = (start + step for start in starts for step in (*range(AFTER), *range(-1, -BEFORE, -1)))
    return [
        index
        for index in dict.fromkeys(near)
        if 0 <= index < len(page.blocks)
        and len(page.blocks[index].text) <= MAX_BYLINE_LENGTH
        and not page.outline.flags[page.blocks[index].node] & (Inside.NAV | Inside.H1)
    ]


def byline_nodes(page: Page, blocks: list[int]) -> Iterator[int]:
    """Yield the nodes that hold these blocks' text, innermost first."""
    parents = page.outline.parents
    for index in blocks:
        for node in page.outline.run_nodes[page.blocks[index].start : page.blocks[index].stop]:
            for _ in range(3):
                if node > 0 and len(page.blocks_of(node)) <= 3:
                    yield node
                    node = parents[node]


def clean(text: str) -> str:
    return " ".join(html.unescape(text).split())
