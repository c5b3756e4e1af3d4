"""The user's patterns: saving, trying and learning them."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from caes_spiders.store.lessons import patterns
from caes_spiders.store.lessons.patterns import PatternHit, SavedPattern
from caes_spiders.teach.patterns.learning import LearnedPattern, learn_pattern
from caes_spiders.web.schemas import Body, Text, Texts
from caes_spiders.web.state import Id, Reader, Stored

router = APIRouter()


class Expression(Body):
    expression: Text = Field(description="In RE2. Its first group, or else all of it, is the value.")
    topic: Text | None = None


class NewPattern(Expression):
    name: Text = Field(description="Of the attribute.")


class Examples(Body):
    wanted: Texts
    unwanted: Texts = Field([])
    start: Text | None = Field(None, description="An expression to improve.")


class Patterns(BaseModel):
    patterns: list[SavedPattern]


class Hits(BaseModel):
    found: list[PatternHit]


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
