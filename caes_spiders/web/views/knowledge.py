"""The knowledge base's pages: products, topics and patterns."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Response

from caes_spiders.errors import CaesError
from caes_spiders.knowledge import lessons
from caes_spiders.knowledge.comparison.products import compare
from caes_spiders.knowledge.comparison.specifications import differences
from caes_spiders.web.rendering import render, see
from caes_spiders.web.schemas import Text
from caes_spiders.web.state import Id, Reader, Stored
from caes_spiders.web.views.run import PAGE_SIZE, Offset

router = APIRouter()

Field = Annotated[Text, Form()]
SIDE_BY_SIDE = 4


@router.get("/products")
def products(connection: Reader, q: Text = "", offset: Offset = 0) -> Response:
    found = compare(connection, q, limit=PAGE_SIZE, offset=offset)
    beside = found[:SIDE_BY_SIDE] if q else []
    return render(
        "products",
        products=found,
        beside=beside,
        differences=differences(beside),
        asked={"q": q},
        offset=offset,
        size=PAGE_SIZE,
    )


@router.get("/topics")
def topics(connection: Reader, name: Text = "", topic: Text = "", expression: Text = "") -> Response:
    trial: dict[str, Any] = {"name": name, "topic": topic, "expression": expression}
    try:
        trial["found"] = lessons.try_pattern(connection, topic, expression) if expression else None
    except CaesError as error:
        trial["error"] = str(error)
    known = {"topics": lessons.all_topics(connection), "own": lessons.own_topics(connection)}
    return render("topics", patterns=lessons.list_patterns(connection), trial=trial, **known)


@router.post("/topics")
def add_topic(database: Stored, name: Field, keywords: Field = "") -> Response:
    with database.write() as connection:
        lessons.add_topic(connection, name, keywords.split(","))
    return see("/topics")


@router.post("/topics/remove")
def remove_topic(database: Stored, name: Field) -> Response:
    with database.write() as connection:
        lessons.remove_topic(connection, name)
    return see("/topics")


@router.post("/patterns")
def add_pattern(database: Stored, name: Field, expression: Field, topic: Field = "") -> Response:
    with database.write() as connection:
        lessons.add_pattern(connection, topic, name, expression)
    return see("/topics")


@router.post("/patterns/{id}/remove")
def remove_pattern(id: Id, database: Stored) -> Response:
    with database.write() as connection:
        lessons.remove_pattern(connection, id)
    return see("/topics")
