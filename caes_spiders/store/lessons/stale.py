"""The stored pages that a lesson has yet to reach. Their marks outlast a restart."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Text, delete, func, insert, literal, select

from caes_spiders.store import tables as t
from caes_spiders.store.pages import HAS_HTML
from caes_spiders.store.tables.taught_tables import stale_pages

MARKS = stale_pages.c


class Mark(NamedTuple):
    id: int
    """Of the page's latest mark. Each lesson gives it a new one."""
    forgotten: list[str]
    """The fields that were taken back, whose values have to go."""


def mark_stale(connection: Connection, condition: ColumnElement[bool], forgotten: str | None = None) -> None:
    pages = select(t.pages.c.id).where(HAS_HTML, condition)
    connection.execute(delete(stale_pages).where(MARKS.page_id.in_(pages), MARKS.forgotten.is_(None)))
    marks = pages.add_columns(literal(forgotten, Text)).order_by(t.pages.c.fetched_at, t.pages.c.id.desc())
    connection.execute(insert(stale_pages).from_select(["page_id", "forgotten"], marks))


def count_stale(connection: Connection) -> int:
    return connection.scalar(select(func.count(MARKS.page_id.distinct()))) or 0


def read_marks(connection: Connection, condition: ColumnElement[bool]) -> dict[int, Mark]:
    """Return the marks by page: the last lesson's first, and of those the page that was fetched last."""
    marks: dict[int, Mark] = {}
    for row in connection.execute(
        select(stale_pages).join(t.pages).where(condition).order_by(MARKS.id.desc())
    ):
        mark = marks.setdefault(row.page_id, Mark(row.id, []))
        mark.forgotten.extend(filter(None, [row.forgotten]))
    return marks


def still_marked(marks: Mapping[int, Mark]) -> ColumnElement[bool]:
    """Return the condition that a page has one of these marks: nobody has analysed or marked it since."""
    return t.pages.c.id.in_(select(MARKS.page_id).where(MARKS.id.in_([mark.id for mark in marks.values()])))


def clear_marks(connection: Connection, marks: Mapping[int, Mark]) -> None:
    for page_id, mark in marks.items():
        connection.execute(delete(stale_pages).where(MARKS.page_id == page_id, MARKS.id <= mark.id))
