"""Stored pages: reading one, and deleting many."""

from dataclasses import dataclass, field
from datetime import date, datetime, time

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel
from sqlalchemy import Connection

from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.pages import StoredPage, values_of
from caes_spiders.store.history import FieldChange, read_history
from caes_spiders.store.pages import html_of, read_page
from caes_spiders.store.upkeep import delete_before, delete_site
from caes_spiders.web.schemas import Text
from caes_spiders.web.state import Id, Reader, Stored

router = APIRouter()


@dataclass
class ShownPage(StoredPage):
    """A stored page, and how it has changed."""

    history: list[FieldChange] = field(default_factory=list)


class Deleted(BaseModel):
    pages: int


def shown(connection: Connection, name: int | str) -> ShownPage:
    page = read_page(connection, name)
    return ShownPage(**values_of(page), history=read_history(connection, page.id))


@router.get("/pages")
def show_page_at(url: Text, connection: Reader) -> ShownPage:
    """The stored page with this address, and its history."""
    with about("url"):
        return shown(connection, url)


@router.get("/pages/{id}")
def show_page(id: Id, connection: Reader) -> ShownPage:
    """A stored page, and its history."""
    with about("id"):
        return shown(connection, id)


@router.get("/pages/{id}/source", response_class=PlainTextResponse)
def show_source(id: Id, connection: Reader) -> str:
    """The HTML that was read, as plain text."""
    with about("id"):
        return html_of(connection, read_page(connection, id))


@router.delete("/pages")
def delete_pages(database: Stored, site: Text | None = None, before: date | None = None) -> Deleted:
    """Delete a site's pages and templates, or the pages, runs and history from before a day."""
    if bool(site) == bool(before):
        raise CaesError("Give either a site or a date.")
    with database.write() as connection, about("site"):
        if before:
            return Deleted(pages=delete_before(connection, datetime.combine(before, time.min)))
        return Deleted(pages=delete_site(connection, site or ""))
