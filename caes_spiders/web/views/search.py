"""The Search screen."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Response

from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.inputs import Text
from caes_spiders.schema.result import PAGE_TYPES
from caes_spiders.schema.things import kinds
from caes_spiders.services import pages, vocabulary
from caes_spiders.web.screen_pages import Offset, one_page
from caes_spiders.web.state import Caes
from caes_spiders.web.templating import render

router = APIRouter()

SHOWN_ENTITIES = 12


@router.get("/search")
def search(
    caes: Caes,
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
    filters: dict[str, Any] = {name: value for name, value in typed.items() if value}
    asked = filters | ({"q": q} if q else {})
    shown = {"asked": asked, "types": (*PAGE_TYPES, *kinds()), "topics": vocabulary.topics(caes)}
    try:
        hits, page = one_page(partial(pages.find, caes, q=q, **filters), offset)
    except CaesError as error:
        return render("search", 422, error=str(error), **shown)
    entities = pages.mentioned(caes, SHOWN_ENTITIES, **asked)
    return render("search", hits=hits, page=page, entities=entities, marked_parts=pages.marked_parts, **shown)
