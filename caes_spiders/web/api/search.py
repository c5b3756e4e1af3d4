"""Searching the stored pages."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from pydantic import Field

from caes_spiders.schema.errors import CaesError, about
from caes_spiders.store.search import Filters, Hit, Search
from caes_spiders.web.schemas import Paged, Paging, Text
from caes_spiders.web.state import Reader

router = APIRouter()


class Hits(Paged[Hit]):
    total: int = Field(description="How many pages match in all.")


def filters_of(
    page_type: Annotated[Text | None, Query(alias="type")] = None,
    topic: Text | None = None,
    site: Text | None = None,
    since: Annotated[Text | None, Query(description="A year, month, day or time in ISO 8601.")] = None,
    until: Annotated[
        Text | None, Query(description="A year, month or day is included; a time is not.")
    ] = None,
    entity: Text | None = None,
) -> Filters:
    return Filters(page_type, topic, site, since, until, entity)


Filtering = Annotated[Filters, Depends(filters_of)]


@router.get("/search", response_model=Hits)
def search(connection: Reader, window: Paging, filters: Filtering, q: Text | None = None) -> Any:
    """Search the stored pages. With no words, list those that the filters leave, the latest first."""
    with about("q"):
        if q is None and filters == Filters():
            raise CaesError("Give words to find in q, or a filter such as site.")
        found = Search(connection, q or "", filters)
    return window.page(found.hits(window.limit, window.offset)) | {"total": found.count()}
