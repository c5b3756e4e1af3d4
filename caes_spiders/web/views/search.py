"""The Search screen."""

from typing import Any

from fastapi import APIRouter, Response

from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.inputs import Text
from caes_spiders.schema.result import PAGE_TYPES
from caes_spiders.schema.things import kinds
from caes_spiders.store.entities import commonest_entities
from caes_spiders.store.lessons import all_topics
from caes_spiders.store.search import Filters, Search
from caes_spiders.store.search.snippets import marked_parts
from caes_spiders.web.screen_pages import Offset, PageOf
from caes_spiders.web.state import Reader
from caes_spiders.web.templating import render

router = APIRouter()

SHOWN_ENTITIES = 12


@router.get("/search")
def search(
    connection: Reader,
    q: Text = "",
    type: Text = "",
    topic: Text = "",
    site: Text = "",
    since: Text = "",
    until: Text = "",
    entity: Text = "",
    offset: Offset = 0,
) -> Response:
    typed = {"type": type, "topic": topic, "site": site, "since": since, "until": until, "entity": entity}
    filters = Filters(*(value or None for value in typed.values()))
    asked = {name: value for name, value in (typed | {"q": q}).items() if value}
    shown: dict[str, Any] = {
        "asked": asked,
        "types": (*PAGE_TYPES, *kinds()),
        "topics": all_topics(connection),
    }
    try:
        found = Search(connection, q, filters)
    except CaesError as error:
        return render("search", 422, error=str(error), **shown)
    shown["entities"] = commonest_entities(connection, found.page_ids(), SHOWN_ENTITIES)
    page = PageOf.at(offset, found.count())
    return render(
        "search", hits=found.hits(page.size, page.offset), page=page, marked_parts=marked_parts, **shown
    )
