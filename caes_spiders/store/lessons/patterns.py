"""The user's patterns for attributes."""

from sqlalchemy import Connection, delete, insert, select
from typing_extensions import TypedDict

from caes_spiders.fields.attributes.patterns import searched_text
from caes_spiders.schema.errors import CaesError, NotStoredError, about
from caes_spiders.schema.plain import plain_value
from caes_spiders.store import tables as t
from caes_spiders.store.lessons.topics import check_topic
from caes_spiders.store.pages import read_pages
from caes_spiders.text.patterns import compile_pattern

TRIED_PAGES = 500


class SavedPattern(TypedDict):
    id: int
    topic: str | None
    name: str
    expression: str


class PatternHit(TypedDict):
    url: str
    value: str


def list_patterns(connection: Connection) -> list[SavedPattern]:
    rows = connection.execute(select(t.patterns).order_by(t.patterns.c.id))
    return [
        SavedPattern(id=row.id, topic=row.topic, name=row.name, expression=row.expression) for row in rows
    ]


def add_pattern(connection: Connection, topic: str | None, name: str, expression: str) -> SavedPattern:
    """Save a pattern, unless it is there already, and return it."""
    check_pattern(connection, topic, expression)
    with about("name"):
        if not name.strip():
            raise CaesError("A pattern needs the name of its attribute.")
    row = plain_value({"topic": topic or None, "name": name.strip(), "expression": expression})
    if connection.scalar(select(t.patterns.c.id).filter_by(**row)) is None:
        connection.execute(insert(t.patterns), row)
    return next(saved for saved in list_patterns(connection) if row.items() <= saved.items())


def remove_pattern(connection: Connection, pattern_id: int) -> None:
    if not connection.execute(delete(t.patterns).filter_by(id=pattern_id)).rowcount:
        raise NotStoredError(f"There is no pattern {pattern_id}.")


def check_pattern(connection: Connection, topic: str | None, expression: str) -> None:
    with about("expression"):
        compile_pattern(expression)
    with about("topic"):
        check_topic(connection, topic)


def try_pattern(connection: Connection, topic: str | None, expression: str) -> list[PatternHit]:
    """Return what a pattern finds in the latest stored pages of a topic. Nothing is saved."""
    check_pattern(connection, topic, expression)
    latest = select(t.pages.c.id).order_by(t.pages.c.id.desc()).limit(TRIED_PAGES)
    pages = read_pages(connection, t.pages.c.id.in_(latest.filter_by(topic=topic) if topic else latest))
    pattern = compile_pattern(expression)
    found = [(page.url, pattern.first_value(searched_text(page.title, page.text))) for page in pages]
    return [PatternHit(url=url, value=value) for url, value in reversed(found) if value]
