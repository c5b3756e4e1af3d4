"""The shipped topics, and the user's own."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from caes_spiders.store.lessons import topics
from caes_spiders.teach import corrections
from caes_spiders.web.schemas import Body, Text, Texts
from caes_spiders.web.state import MAX_ID, Configured, Reader, Stored

router = APIRouter()


class NewTopic(Body):
    name: Text
    keywords: Texts = Field([])
    pages: list[Annotated[int, Field(ge=1, le=MAX_ID)] | Text] = Field(
        [], max_length=100, description="Stored pages that are examples of it, by number or address."
    )


class Topics(BaseModel):
    topics: dict[str, list[str]] = Field(description="Each topic with the user's keywords and example texts.")


@router.get("/topics")
def list_topics(connection: Reader) -> Topics:
    """List the shipped topics and the user's own."""
    return Topics(topics=topics.topic_texts(connection))


@router.post("/topics")
def add_topic(body: NewTopic, database: Stored) -> Topics:
    """Add a topic, or more to one, from keywords or example pages."""
    with database.write() as connection:
        topics.add_topic(connection, body.name, body.keywords, body.pages)
        return list_topics(connection)


@router.delete("/topics")
def remove_topic(name: Text, database: Stored, base: Configured) -> dict[str, int]:
    """Remove a topic, and count the patterns and corrections that went with it."""
    return corrections.remove_topic(database, base, name)._asdict()
