"""Finding stored pages by their words."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, false, func, select
from typing_extensions import TypedDict

from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.result import PAGE_TYPES, Result
from caes_spiders.schema.things import kinds
from caes_spiders.store.dictionary import related_terms
from caes_spiders.store.entities import mentioning
from caes_spiders.store.index import Query, matching_pages
from caes_spiders.store.lessons import check_topic
from caes_spiders.store.pages import PAGES_PER_READ, read_pages
from caes_spiders.store.search.query import read_period, read_query
from caes_spiders.store.search.snippets import snippet_of
from caes_spiders.store.tables import data, pages, stamp
from caes_spiders.text.urls import site_named


@dataclass(frozen=True)
class Filters:
    page_type: str | None = None
    topic: str | None = None
    site: str | None = None
    since: str | None = None
    until: str | None = None
    """A year, a month or a day is included. A time is not."""
    entity: str | None = None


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
    highlights: list[tuple[int, int]]
    """The start and the end, in characters, of each stretch of the snippet that the query matches."""


class Search:
    """The pages that have every word of a query, or a related term. With no words, filters list theirs."""

    def __init__(self, connection: Connection, typed: str, filters: Filters | None = None) -> None:
        self.connection = connection
        self.query = read_query(typed, related_terms(connection))
        self.matches = matches_of(connection, self.query, conditions_of(connection, filters or Filters()))

    def count(self) -> int:
        return self.connection.scalar(select(func.count()).select_from(self.page_ids().subquery())) or 0

    def page_ids(self) -> Select[Any]:
        return self.matches.with_only_columns(self.matches.selected_columns.page_id)

    def hits(self, limit: int = 20, offset: int = 0) -> list[Hit]:
        """Return the best pages first: those with the words as typed, then by where and how often."""
        columns = self.matches.selected_columns
        ranked = self.matches.order_by(columns.score.desc(), columns.page_id).limit(limit).offset(offset)
        best = ranked.subquery()
        statement = select(pages).join(best, best.c.page_id == pages.c.id)
        rows = self.connection.execute(statement.order_by(best.c.score.desc(), pages.c.id)).all()
        hits: list[Hit] = []
        for start in range(0, len(rows), PAGES_PER_READ):
            batch = {row.id: row for row in rows[start : start + PAGES_PER_READ]}
            found = {page.id: page for page in read_pages(self.connection, pages.c.id.in_(batch))}
            hits += (self.hit(row, found[row.id]) for row in batch.values() if row.id in found)
        return hits

    def hit(self, row: Any, page: Result) -> Hit:
        snippet = snippet_of(page, self.query)
        return Hit(
            id=row.id,
            url=row.url,
            site=row.site,
            title=row.title,
            page_type=row.page_type,
            topic=row.topic,
            quality=row.quality,
            fetched_at=stamp(row.fetched_at),
            snippet=snippet.text,
            highlights=snippet.highlights,
        )


def matches_of(connection: Connection, query: Query, conditions: list[ColumnElement[bool]]) -> Select[Any]:
    """Select the `page_id` and the `score` of each page found."""
    if query.clauses:
        matches = matching_pages(connection, query)
        joined = select(matches).join(pages, pages.c.id == matches.c.page_id)
        return joined.where(*conditions) if conditions else select(matches)
    listed = select(pages.c.id.label("page_id"), pages.c.fetched_at.label("score"))
    if query.excluded:
        unwanted = matching_pages(connection, Query([query.excluded]))
        listed = listed.where(pages.c.id.not_in(select(unwanted.c.page_id)))
    return listed.where(*conditions or [false()])


def conditions_of(connection: Connection, filters: Filters) -> list[ColumnElement[bool]]:
    conditions = []
    if filters.page_type:
        with about("type"):
            conditions.append(of_type(filters.page_type))
    if filters.topic:
        with about("topic"):
            conditions.append(pages.c.topic == check_topic(connection, filters.topic))
    if filters.site:
        with about("site"):
            conditions.append(pages.c.site == site_named(filters.site))
    if filters.entity:
        conditions.append(mentioning(connection, filters.entity))
    if filters.since:
        with about("since"):
            conditions.append(pages.c.fetched_at >= read_period(filters.since)[0])
    if filters.until:
        with about("until"):
            conditions.append(pages.c.fetched_at < read_period(filters.until)[1])
    return conditions


def of_type(name: str) -> ColumnElement[bool]:
    """Return the condition for a page type, or for a kind of `thing`."""
    if name in kinds():
        return pages.c.id.in_(select(data.c.page_id).filter_by(extractor="thing", label="type", value=name))
    if name not in PAGE_TYPES:
        raise CaesError(f"Unknown page type {name!r}: choose from {', '.join([*PAGE_TYPES, *kinds()])}.")
    return pages.c.page_type == name
