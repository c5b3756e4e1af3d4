"""The Sources screen, the dictionary's, and the files that both take in."""

from typing import Annotated, Literal, get_args
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Response, UploadFile

from caes_spiders.schema.errors import CaesError
from caes_spiders.store.dictionary import add_terms, read_dictionary, set_concept
from caes_spiders.store.importing import PAGES_IMPORTED, import_pages
from caes_spiders.store.lessons import all_topics, check_topic
from caes_spiders.store.ontology.exchange import SOURCES_IMPORTED, import_dictionary, import_sources
from caes_spiders.store.sources import LISTS, list_site, rank_sources
from caes_spiders.web.api.exchange import ExportFormat, RdfFormat
from caes_spiders.web.files import import_upload
from caes_spiders.web.paging import Offset, PageOf
from caes_spiders.web.rendering import render, see
from caes_spiders.web.schemas import Text
from caes_spiders.web.state import Reader, Stored

router = APIRouter()

Field = Annotated[Text, Form()]
Column = Annotated[list[Text], Form(default_factory=list)]
# A form may have 1,000 fields, and a row has three.
SHOWN_SOURCES = 200


@router.get("/sources")
def sources(database: Stored, topic: Text = "", offset: Offset = 0, saved: Text = "") -> Response:
    return sources_screen(database, topic, offset, notice=saved and "Saved.")


def sources_screen(
    database: Stored, topic: str = "", offset: int = 0, status: int = 200, **shown: object
) -> Response:
    with database.read() as connection:
        ranked, topics = rank_sources(connection, check_topic(connection, topic)), all_topics(connection)
    page = PageOf.at(offset, len(ranked), SHOWN_SOURCES)
    shown |= {"lists": LISTS, "rdf_formats": get_args(RdfFormat), "export_formats": get_args(ExportFormat)}
    listed = ranked[page.offset : page.offset + page.size]
    return render(
        "sources", status, sources=listed, page=page, topics=topics, asked={"topic": topic}, **shown
    )


@router.post("/sources")
def save_sources(
    database: Stored,
    row_site: Column,
    row_was: Column,
    row_list: Column,
    site: Field = "",
    listing: Field = "",
    topic: Text = "",
    offset: Offset = 0,
) -> Response:
    """Save every row that was changed, and the new entry."""
    changed = {name: now for name, was, now in zip(row_site, row_was, row_list, strict=False) if now != was}
    try:
        with database.write() as connection:
            for name, chosen in (changed | ({site: listing} if site.strip() else {})).items():
                list_site(connection, name, chosen or None)
    except CaesError as error:
        unsaved = {"changed": changed, "site": site, "listing": listing}
        return sources_screen(database, topic, offset, 422, error=f"{error} Nothing was saved.", **unsaved)
    return see(f"/sources?{urlencode({'topic': topic, 'offset': offset, 'saved': 1})}")


@router.post("/sources/import")
def import_file(
    database: Stored, file: UploadFile, kind: Annotated[Literal["sources", "terms", "pages"], Form()]
) -> Response:
    upload = database, file.filename or "", file.file.read()
    try:
        if kind == "sources":
            notice = SOURCES_IMPORTED.format(**import_upload(*upload, import_sources))
        elif kind == "terms":
            notice = f"Concepts imported: {import_upload(*upload, import_dictionary)}."
        else:
            notice = PAGES_IMPORTED.format(**import_upload(*upload, import_pages))
    except CaesError as error:
        return sources_screen(database, status=422, error=f"{error} Nothing was imported.")
    return sources_screen(database, notice=notice)


@router.get("/terms")
def terms(connection: Reader) -> Response:
    return render("terms", concepts=read_dictionary(connection))


@router.post("/terms")
def save_concept(database: Stored, name: Field, terms: Field = "", edited: Field = "") -> Response:
    """Add terms to a concept or, where its own row was edited, replace them."""
    with database.write() as connection:
        (set_concept if edited else add_terms)(connection, name, filter(str.strip, terms.split(",")))
    return see("/terms")
