"""Correcting a page's type or topic, so that the stored pages show it at once."""

from collections.abc import Mapping

from sqlalchemy import Connection

from caes_spiders.schema.errors import NotStoredError, about
from caes_spiders.schema.profile import Profile
from caes_spiders.store import tables as t
from caes_spiders.store.database import Database
from caes_spiders.store.lessons.labels import labels_at, set_label, template_labels
from caes_spiders.store.pages import html_of, is_at, read_page
from caes_spiders.teach.reanalysis import PAGES_PER_WRITE, apply_lesson


def correct_page(
    database: Database, base: Profile, page: int | str, labels: Mapping[str, str | None]
) -> dict[str, str]:
    """Give a page these labels, by kind; None takes one back. Return all that it then has."""
    with database.write() as connection:
        url = corrected_url(connection, page)
        carried = template_labels(connection)
        for kind, value in labels.items():
            with about(kind):
                set_label(connection, url, kind, value)
        standing, now_carried = labels_at(connection, url), template_labels(connection)
    # Labels that agree carry over to their template. Few pages go at once, as the user's next key waits.
    templates = [one for one in carried | now_carried if carried.get(one) != now_carried.get(one)]
    apply_lesson(database, base, t.pages.c.template.in_(templates), is_at(url), at_once=PAGES_PER_WRITE)
    return standing


def corrected_url(connection: Connection, page: int | str) -> str:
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
