"""The Sources screen, the dictionary's, and the files that both take in."""

from typing import Annotated, Literal, get_args
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Response, UploadFile

from caes_spiders import services
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.inputs import Text
from caes_spiders.services.uploads import uploaded
from caes_spiders.web.api import RdfFormat
from caes_spiders.web.screen_pages import Offset, PageOf
from caes_spiders.web.state import Caes
from caes_spiders.web.templating import render, see
from caes_spiders.web.transfers import installed_formats

router = APIRouter()

Field = Annotated[Text, Form()]
Column = Annotated[list[Text], Form(default_factory=list)]
# A form may have 1,000 fields, and a row has three.
SHOWN_SOURCES = 200


@router.get("/sources")
@router.get("/sources/import")  # Where the links of an import's answer lead.
def sources(caes: Caes, topic: Text = "", offset: Offset = 0, saved: Text = "") -> Response:
    return sources_screen(
        caes, topic, offset, notice=saved and ("Nothing was changed." if saved == "0" else "Saved.")
    )


def sources_screen(
    caes: Caes, topic: str = "", offset: int = 0, status: int = 200, **shown: object
) -> Response:
    ranked, topics = services.sources.ranked(caes, topic), services.vocabulary.topics(caes)
    page = PageOf.at(offset, len(ranked), SHOWN_SOURCES)
    shown |= {
        "lists": services.sources.LISTS,
        "rdf_formats": get_args(RdfFormat),
        "export_formats": [*dict.fromkeys(["jsonl", *installed_formats(), *get_args(RdfFormat)])],
    }
    listed = ranked[page.offset : page.offset + page.size]
    return render(
        "sources", status, sources=listed, page=page, topics=topics, asked={"topic": topic}, **shown
    )


@router.post("/sources")
def save_sources(
    caes: Caes,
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
        entries = changed | ({site: listing} if site.strip() else {})
        services.sources.put_all(caes, {name: chosen or None for name, chosen in entries.items()})
    except CaesError as error:
        unsaved = {"changed": changed, "site": site, "listing": listing}
        return sources_screen(caes, topic, offset, 422, error=f"{error} Nothing was saved.", **unsaved)
    return see(f"/sources?{urlencode({'topic': topic, 'offset': offset, 'saved': len(entries)})}")


@router.post("/sources/import")
def import_file(
    caes: Caes, file: UploadFile, kind: Annotated[Literal["sources", "terms", "pages"], Form()]
) -> Response:
    try:
        with uploaded([(file.filename or "", file.file.read())]) as (path,):
            if kind == "sources":
                notice = services.sources.SOURCES_IMPORTED.format(**services.sources.import_(caes, path))
            elif kind == "terms":
                notice = f"Concepts imported: {services.sources.import_terms(caes, path)}."
            else:
                notice = services.pages.PAGES_IMPORTED.format(**services.pages.import_(caes, path))
    except CaesError as error:
        return sources_screen(caes, status=422, error=f"{error} Nothing was imported.")
    return sources_screen(caes, notice=notice)


@router.get("/terms")
def terms(caes: Caes) -> Response:
    return render("terms", concepts=services.sources.terms(caes))


@router.post("/terms")
def save_concept(caes: Caes, name: Field, terms: Field = "", edited: Field = "") -> Response:
    """Add terms to a concept or, where its own row was edited, replace them."""
    try:
        services.sources.set_terms(caes, name, [*filter(str.strip, terms.split(","))], adds=not edited)
    except CaesError as error:
        return render(
            "terms", 422, concepts=services.sources.terms(caes), error=error, name=name, typed=terms
        )
    return see("/terms")
