"""Finding stored pages by their words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import Connection, select
from typing_extensions import TypedDict

from caes_spiders.errors import CaesError, about
from caes_spiders.knowledge.dictionary import related_terms
from caes_spiders.knowledge.index import INDEXED_LENGTH, Clauses, index_words, matching_pages
from caes_spiders.knowledge.lessons import check_topic
from caes_spiders.knowledge.tables import page_texts, pages, stamp
from caes_spiders.page.urls import site_named
from caes_spiders.schema.result import PAGE_TYPES

MAX_QUERY_LENGTH, SNIPPET_LENGTH = 500, 220
CHUNK = re.compile(r'"([^"]+)"|(\S+)')
SENTENCE = re.compile(r"(?<=[.!?]) |(?<=[。！？])|\n")


@dataclass(frozen=True)
class Filters:
    page_type: str | None = None
    topic: str | None = None
    site: str | None = None
    since: datetime | None = None
    until: datetime | None = None


class Hit(TypedDict):
    id: int
    url: str
    site: str
    title: str | None
    page_type: str | None
    topic: str | None
    quality: float | None
    fetched_at: str
    snippet: str


def find_pages(
    connection: Connection, query: str, filters: Filters | None = None, limit: int = 20, offset: int = 0
) -> list[Hit]:
    """Return the pages that have every word of the query, or a related term, best first."""
    filters = checked(connection, filters or Filters())
    if not (clauses := query_clauses(query, related_terms(connection))):
        return []
    matches = matching_pages(connection, clauses)
    conditions = [
        pages.c[name] == value for name in ("page_type", "topic", "site") if (value := getattr(filters, name))
    ]
    conditions += [pages.c.fetched_at >= filters.since] if filters.since else []
    conditions += [pages.c.fetched_at < filters.until] if filters.until else []
    ranked = select(matches).order_by(matches.c.score.desc(), matches.c.page_id).limit(limit).offset(offset)
    if conditions:
        ranked = ranked.join(pages, pages.c.id == matches.c.page_id).where(*conditions)
    best = ranked.subquery()
    rows = connection.execute(
        select(pages, page_texts.c.text)
        .join(best, best.c.page_id == pages.c.id)
        .join(page_texts, page_texts.c.page_id == pages.c.id)
        .order_by(best.c.score.desc(), pages.c.id)
    )
    return [
        Hit(
            id=row.id,
            url=row.url,
            site=row.site,
            title=row.title,
            page_type=row.page_type,
            topic=row.topic,
            quality=row.quality,
            fetched_at=stamp(row.fetched_at),
            snippet=snippet(row.text or "", clauses),
        )
        for row in rows
    ]


def checked(connection: Connection, filters: Filters) -> Filters:
    with about("type"):
        if filters.page_type and filters.page_type not in PAGE_TYPES:
            raise CaesError(f"Unknown page type {filters.page_type!r}: choose from {', '.join(PAGE_TYPES)}.")
    with about("topic"):
        check_topic(connection, filters.topic)
    with about("site"):
        site = filters.site and site_named(filters.site)
    return replace(filters, site=site, since=in_utc(filters.since), until=in_utc(filters.until))


def in_utc(time: datetime | None) -> datetime | None:
    return time.replace(tzinfo=None) - (time.utcoffset() or timedelta()) if time else None


def query_clauses(query: str, related: Mapping[tuple[str, ...], Sequence[tuple[str, ...]]]) -> Clauses:
    """Return a clause for each word or quoted phrase. No other character means anything."""
    if len(query) > MAX_QUERY_LENGTH:
        raise CaesError(f"A query has at most {MAX_QUERY_LENGTH} characters; this has {len(query)}.")
    chunks = [words for match in CHUNK.finditer(query) if (words := tuple(index_words(match[1] or match[2])))]
    clauses = []
    while chunks:
        chunk = chunks.pop(0)
        if chunks and chunk + chunks[0] in related:
            chunk += chunks.pop(0)
        clauses.append(related.get(chunk, [chunk]))
    return clauses


def snippet(content: str, clauses: Clauses) -> str:
    """Return the first stretch of the text that meets the most clauses."""
    folded = content[:INDEXED_LENGTH].lower()
    # A stem's first letters find its word without stemming the whole text.
    starts = [[phrase[0][: max(len(phrase[0]) - 1, 3)] for phrase in clause] for clause in clauses]
    places = sorted(place for clause in starts for start in clause if (place := folded.find(start)) >= 0)
    best = max(
        places,
        default=0,
        key=lambda place: sum(
            any(start in folded[place : place + SNIPPET_LENGTH] for start in clause) for clause in starts
        ),
    )
    lead = SENTENCE.split(content[max(best - 80, 0) : best])
    begin = best - len(lead[-1] if len(lead) > 1 or best <= 80 else lead[0].partition(" ")[2])
    return " ".join(content[begin : begin + SNIPPET_LENGTH].split()) + "…" * (
        len(content) > begin + SNIPPET_LENGTH
    )
