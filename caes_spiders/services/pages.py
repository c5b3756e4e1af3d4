"""Stored pages: finding, reading, exporting, importing and deleting them."""

from dataclasses import dataclass, field
from datetime import date, datetime, time
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.inputs import Id, Text
from caes_spiders.schema.pages import StoredPage, values_of
from caes_spiders.services.workspace import Workspace
from caes_spiders.store.catching_up import catch_up_after_run
from caes_spiders.store.entities import EntityCount, commonest_entities
from caes_spiders.store.export import export as export_pages
from caes_spiders.store.history import FieldChange, read_history
from caes_spiders.store.importing import PAGES_IMPORTED as PAGES_IMPORTED
from caes_spiders.store.importing import import_pages
from caes_spiders.store.pages import html_of, latest_pages, read_page
from caes_spiders.store.search import Filters, Hit, Search
from caes_spiders.store.search.snippets import marked_parts as marked_parts
from caes_spiders.store.upkeep import delete_before, delete_site

Moment = Annotated[Text | None, Field(description="A year, month, day or time in ISO 8601, in UTC.")]


@dataclass
class ShownPage(StoredPage):
    """A stored page, and how it has changed."""

    history: list[FieldChange] = field(default_factory=list)


class Found(NamedTuple):
    results: list[Hit]
    total: int


def find(
    caes: Workspace,
    limit: int,
    offset: int = 0,
    q: Text | None = None,
    type: Text | None = None,
    topic: Text | None = None,
    site: Text | None = None,
    since: Moment = None,
    until: Moment = None,
    entity: Text | None = None,
) -> Found:
    """Search the stored pages. With no words, list those that the filters leave, the latest first."""
    filters = Filters(type, topic, site, since, until, entity)
    with caes.database.read() as connection, about("q"):
        if q is None and filters == Filters():
            raise CaesError("Give a word to find, or a filter such as `site`.")
        search = Search(connection, q or "", filters)
        return Found(search.hits(limit, offset), search.count())


def mentioned(
    caes: Workspace, limit: int, q: str = "", type: str | None = None, **filters: str
) -> list[EntityCount]:
    """Return the entities that most of a search's pages mention."""
    with caes.database.read() as connection:
        found = Search(connection, q, Filters(type, **filters))
        return commonest_entities(connection, found.page_ids(), limit)


def latest(caes: Workspace, limit: int) -> list[StoredPage]:
    """Return the pages that were fetched last, of those that have their HTML."""
    return caes.read(latest_pages, limit)


def show(caes: Workspace, id: int | str) -> ShownPage:
    """A stored page, and its history."""
    page = caes.read(read_page, id)
    return ShownPage(**values_of(page), history=caes.read(read_history, page.id))


def show_at(caes: Workspace, url: Text) -> ShownPage:
    """The stored page with this URL, and its history."""
    return show(caes, url)


def source(caes: Workspace, id: Id) -> str:
    """The HTML that was read, as plain text."""
    return caes.read(html_of, caes.read(read_page, id))


def export(caes: Workspace, file: str) -> None:
    """Every stored page, as JSON, a spreadsheet or an ontology."""
    caes.read(export_pages, file)


def import_(caes: Workspace, file: Path) -> dict[str, int]:
    """Store the pages of an export as one run. Counts those `imported`, and those `kept` as no older."""
    counts = caes.write(import_pages, file)
    catch_up_after_run(caes.database)
    return counts


def delete(caes: Workspace, site: Text | None = None, before: date | None = None) -> int:
    """Delete a site's pages and templates, or the pages, runs and history from before a day."""
    if bool(site) == bool(before):
        raise CaesError("Give either a site or a date.")
    if before:
        return caes.write(
            delete_before, before if isinstance(before, datetime) else datetime.combine(before, time.min)
        )
    with about("site"):
        return caes.write(delete_site, site or "")
