"""The screens that list what was taught: topics and patterns; fields and entities."""

from fastapi import APIRouter, Response

from caes_spiders.schema.taught import ENTITY_TYPES
from caes_spiders.store.entities import list_entities
from caes_spiders.store.lessons.field_status import field_statuses
from caes_spiders.store.lessons.patterns import list_patterns
from caes_spiders.store.lessons.topics import all_topics, own_topics
from caes_spiders.store.pages import latest_pages
from caes_spiders.web.state import Reader
from caes_spiders.web.templating import render

router = APIRouter()

OFFERED_PAGES, LISTED_ENTITIES = 60, 60


@router.get("/topics")
def topics(connection: Reader) -> Response:
    known = {"topics": all_topics(connection), "own": own_topics(connection)}
    return render(
        "topics", patterns=list_patterns(connection), pages=latest_pages(connection, OFFERED_PAGES), **known
    )


@router.get("/fields")
def fields(connection: Reader) -> Response:
    return render(
        "fields",
        fields=field_statuses(connection),
        pages=latest_pages(connection, OFFERED_PAGES),
        entities=list_entities(connection, LISTED_ENTITIES),
        entity_types=ENTITY_TYPES,
    )
