"""Searching the stored pages."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Query

from caes_spiders.errors import about
from caes_spiders.knowledge.search import Filters, Hit, find_pages
from caes_spiders.web.schemas import Paged, Paging, Text
from caes_spiders.web.state import Reader

router = APIRouter()


@router.get("/search", response_model=Paged[Hit])
def search(
    q: Text,
    connection: Reader,
    window: Paging,
    page_type: Annotated[Text | None, Query(alias="type")] = None,
    topic: Text | None = None,
    site: Text | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
) -> Any:
    """Search the stored pages."""
    with about("q"):
        filters = Filters(page_type, topic, site, since, until)
        return window.page(find_pages(connection, q, filters, window.limit, window.offset))
