"""The user's entities, and those that stored pages mention."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from caes_spiders.schema.taught import KnownEntity
from caes_spiders.store import entities
from caes_spiders.store.entities import ListedEntity
from caes_spiders.teach import corrections
from caes_spiders.web.schemas import Body, Count, Text, Texts
from caes_spiders.web.state import Configured, Reader, Stored

router = APIRouter()


class NewEntity(Body):
    name: Text
    type: Text = Field(description="person, organisation, place, brand or product.")
    aliases: Texts = Field([])


class Entities(BaseModel):
    entities: list[ListedEntity]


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
