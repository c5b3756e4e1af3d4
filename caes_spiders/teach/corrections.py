"""Correcting a page, and removing a topic or an entity, so that the stored pages show it at once."""

from collections.abc import Mapping

from sqlalchemy import Connection

from caes_spiders.schema.errors import NotStoredError, about
from caes_spiders.schema.profile import Profile
from caes_spiders.store import entities
from caes_spiders.store import tables as t
from caes_spiders.store.database import Database
from caes_spiders.store.lessons import topics
from caes_spiders.store.lessons.labels import labels_at, set_label
from caes_spiders.store.pages import html_of, is_at, read_page
from caes_spiders.teach.reanalysis import AT_ONCE, analyse_again


def correct_page(
    database: Database, base: Profile, page: int | str, labels: Mapping[str, str | None]
) -> dict[str, str]:
    """Give a page these labels, by kind; None takes one back. Return all that it then has."""
    with database.write() as connection:
        url = corrected_address(connection, page)
        for kind, value in labels.items():
            with about(kind):
                set_label(connection, url, kind, value)
        standing = labels_at(connection, url)
    analyse_again(database, base, is_at(url))
    return standing


def corrected_address(connection: Connection, page: int | str) -> str:
    """Return a stored page's URL, or one that has corrections though its page is not stored."""
    try:
        with about("url" if isinstance(page, str) else "page_id"):
            stored = read_page(connection, page)
            html_of(connection, stored)  # A correction holds by analysing this again.
            return stored.url
    except NotStoredError:
        if isinstance(page, str) and labels_at(connection, page):
            return page
        raise


def remove_topic(database: Database, base: Profile, name: str) -> topics.Removed:
    name = topics.topic_name(name)
    with database.write() as connection:
        removed = topics.remove_topic(connection, name)
    analyse_again(database, base, t.pages.c.topic == name)
    return removed


def remove_entity(database: Database, base: Profile, name: str) -> None:
    with database.write() as connection:
        pages = entities.remove_entity(connection, name)
    analyse_again(database, base, t.pages.c.id.in_(pages[-AT_ONCE:]))
