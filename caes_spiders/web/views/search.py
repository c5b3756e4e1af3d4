"""The Search screen."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Response

from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.result import PAGE_TYPES
from caes_spiders.store.entities import commonest_entities
from caes_spiders.store.lessons import all_topics
from caes_spiders.store.search import Search
from caes_spiders.store.search.snippets import marked_parts
from caes_spiders.web.api.search import Filtering
from caes_spiders.web.paging import Offset, PageOf
from caes_spiders.web.rendering import render
from caes_spiders.web.schemas import Text
from caes_spiders.web.state import Reader

router = APIRouter()

SHOWN_ENTITIES = 12


@router.get("/search")
def search(connection: Reader, filters: Filtering, q: Text = "", offset: Offset = 0) -> Response:
    fields = asdict(filters) | {"q": q}
    fields["type"] = fields.pop("page_type")
    asked = {name: value for name, value in fields.items() if value}
    shown: dict[str, Any] = {"asked": asked, "types": PAGE_TYPES, "topics": all_topics(connection)}
    try:
        found = Search(connection, q, filters)
    except CaesError as error:
        return render("search", 422, error=str(error), **shown)
    shown["entities"] = commonest_entities(connection, found.page_ids(), SHOWN_ENTITIES)
    page = PageOf.at(offset, found.count())
    return render(
        "search", hits=found.hits(page.size, page.offset), page=page, marked_parts=marked_parts, **shown
    )
