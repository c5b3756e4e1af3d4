"""The user's topics, patterns and entities."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from caes_spiders.knowledge import entities
from caes_spiders.knowledge.entities import ListedEntity
from caes_spiders.knowledge.lessons import patterns, topics
from caes_spiders.knowledge.lessons.patterns import PatternHit, SavedPattern
from caes_spiders.patterns.learning import MAX_EXAMPLES, LearnedPattern, learn_pattern
from caes_spiders.schema.taught import KnownEntity
from caes_spiders.teaching import corrections
from caes_spiders.web.schemas import Body, Count, Text
from caes_spiders.web.state import MAX_ID, Configured, Id, Reader, Stored

router = APIRouter()

Texts = Annotated[list[Text], Field(max_length=MAX_EXAMPLES)]


class NewTopic(Body):
    name: Text
    keywords: Texts = Field([])
    pages: list[Annotated[int, Field(ge=1, le=MAX_ID)] | Text] = Field(
        [], max_length=100, description="Stored pages that are examples of it, by number or address."
    )


class Expression(Body):
    expression: Text = Field(description="In RE2. Its first group, or else all of it, is the value.")
    topic: Text | None = None


class NewPattern(Expression):
    name: Text = Field(description="Of the attribute.")


class Examples(Body):
    wanted: Texts
    unwanted: Texts = Field([])
    start: Text | None = Field(None, description="An expression to improve.")


class NewEntity(Body):
    name: Text
    type: Text = Field(description="person, organisation, place, brand or product.")
    aliases: Texts = Field([])


class Topics(BaseModel):
    topics: dict[str, list[str]] = Field(description="Each topic with the user's keywords and example texts.")


class Patterns(BaseModel):
    patterns: list[SavedPattern]


class Hits(BaseModel):
    found: list[PatternHit]


class Entities(BaseModel):
    entities: list[ListedEntity]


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


@router.get("/patterns")
def list_patterns(connection: Reader) -> Patterns:
    """List the saved patterns."""
    return Patterns(patterns=patterns.list_patterns(connection))


@router.post("/patterns")
def add_pattern(body: NewPattern, database: Stored) -> SavedPattern:
    """Save a pattern for later crawls."""
    with database.write() as connection:
        return patterns.add_pattern(connection, body.topic, body.name, body.expression)


@router.post("/patterns/try")
def try_pattern(body: Expression, connection: Reader) -> Hits:
    """Show what a pattern finds in the latest stored pages."""
    return Hits(found=patterns.try_pattern(connection, body.topic, body.expression))


@router.post("/patterns/learn")
def learn(body: Examples) -> LearnedPattern:
    """Search for a pattern that finds the wanted values and leaves the unwanted. Nothing is saved."""
    return learn_pattern(body.wanted, body.unwanted, body.start)


@router.delete("/patterns/{id}", status_code=204)
def remove_pattern(id: Id, database: Stored) -> None:
    """Remove a pattern."""
    with database.write() as connection:
        patterns.remove_pattern(connection, id)


@router.get("/entities")
def list_entities(
    connection: Reader, kind: Annotated[Text | None, Query(alias="type")] = None, limit: Count = 50
) -> Entities:
    """List the user's entities, and those that most stored pages mention."""
    return Entities(entities=entities.list_entities(connection, limit, kind))


@router.post("/entities")
def add_entity(body: NewEntity, database: Stored) -> KnownEntity:
    """Name an entity to look for in the text of every page."""
    with database.write() as connection:
        return entities.add_entity(connection, body.name, body.type, body.aliases)


@router.delete("/entities", status_code=204)
def remove_entity(name: Text, database: Stored, base: Configured) -> None:
    """Remove an entity of the user's."""
    corrections.remove_entity(database, base, name)
