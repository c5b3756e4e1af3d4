"""The sources with their lists, and the dictionary."""

from typing import Any, Literal

from fastapi import APIRouter

from caes_spiders.schema.errors import about
from caes_spiders.store.dictionary import read_dictionary, set_concept
from caes_spiders.store.lessons import check_topic
from caes_spiders.store.sources import Source, list_site, rank_sources
from caes_spiders.web.schemas import Body, Paged, Paging, Text
from caes_spiders.web.state import Reader, Stored

router = APIRouter()


class Entry(Body):
    site: Text
    list: Literal["white", "black", "neutral"] | None


class Concept(Body):
    name: Text
    terms: list[Text]


@router.get("/sources", response_model=Paged[Source])
def sources(connection: Reader, window: Paging, topic: Text | None = None) -> Any:
    """Sites by the quality of their pages, with the list that each is on."""
    with about("topic"):
        ranked = rank_sources(connection, check_topic(connection, topic))
    return window.page(ranked[window.offset : window.offset + window.limit])


@router.post("/sources")
def list_source(entry: Entry, database: Stored) -> Entry:
    """Put a host and those under it on a list or, with null, leave it to its record."""
    with about("site"), database.write() as connection:
        return Entry(site=list_site(connection, entry.site, entry.list), list=entry.list)


@router.get("/terms")
def terms(connection: Reader) -> dict[str, list[str]]:
    """The dictionary: each concept's other terms."""
    return read_dictionary(connection)


@router.post("/terms")
def set_terms(concept: Concept, database: Stored) -> dict[str, list[str]]:
    """Give a concept its other terms or, with none, remove it. Returns the dictionary."""
    with about("terms"), database.write() as connection:
        set_concept(connection, concept.name, concept.terms)
        return read_dictionary(connection)
