"""What the user tells CaES to look for in text: topics, patterns and entities."""

from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from caes_spiders.schema.inputs import Count, Id, Text, Texts
from caes_spiders.schema.taught import KnownEntity
from caes_spiders.services.workspace import Workspace
from caes_spiders.store import entities as stored_entities
from caes_spiders.store import tables
from caes_spiders.store.lessons import patterns as stored_patterns
from caes_spiders.store.lessons import topics as stored_topics
from caes_spiders.teach.patterns import hill_climbing
from caes_spiders.teach.patterns.examples import VERDICT_CELL, read_examples
from caes_spiders.teach.patterns.hill_climbing import LearnedPattern as LearnedPattern
from caes_spiders.teach.reanalysis import apply_lesson
from caes_spiders.text.user_files import read_table

Expression = Annotated[Text, Field(description="In RE2. Its first group, or else all of it, is the value.")]
Examples = Annotated[list[Id | Text], Field(max_length=100, description="Stored pages, by number or URL.")]
# Within what a database takes as one statement's values.
MAX_MENTIONS = 30_000


class AddedTopic(NamedTuple):
    name: str
    topics: dict[str, list[str]]


def topics(caes: Workspace) -> dict[str, list[str]]:
    """The shipped topics and the user's own, each with the user's keywords and example texts."""
    return caes.read(stored_topics.topic_texts)


def add_topic(
    caes: Workspace, name: Text, keywords: Texts | None = None, pages: Examples | None = None
) -> AddedTopic:
    """Add a topic, or more to one, from keywords or example pages."""
    name = caes.write(stored_topics.add_topic, name, keywords or [], pages or [])
    apply_lesson(caes.database, caes.base)
    return AddedTopic(name, topics(caes))


def remove_topic(caes: Workspace, name: Text) -> stored_topics.Removed:
    """Remove a topic, and count the patterns and corrections that went with it."""
    removed = caes.write(stored_topics.remove_topic, name := stored_topics.topic_name(name))
    apply_lesson(caes.database, caes.base, first=tables.pages.c.topic == name)
    return removed


def patterns(caes: Workspace) -> list[stored_patterns.SavedPattern]:
    """The saved patterns."""
    return caes.read(stored_patterns.list_patterns)


def add_pattern(
    caes: Workspace, name: Text, expression: Expression, topic: Text | None = None
) -> stored_patterns.SavedPattern:
    """Save a pattern under the name of its attribute, for the stored pages and later crawls."""
    saved = caes.write(stored_patterns.add_pattern, topic, name, expression)
    apply_lesson(caes.database, caes.base)
    return saved


def try_pattern(
    caes: Workspace, expression: Expression, topic: Text | None = None
) -> list[stored_patterns.PatternHit]:
    """Show what a pattern finds in the latest stored pages."""
    return caes.read(stored_patterns.try_pattern, topic, expression)


def learn_pattern(
    caes: Workspace,
    wanted: Texts,
    unwanted: Texts | None = None,
    start: Expression | None = None,
    *,
    file: Path | None = None,
) -> LearnedPattern:
    """Search for a pattern that finds the wanted values and leaves the unwanted. Nothing is saved."""
    good, bad = read_examples(read_table(file, VERDICT_CELL), str(file)) if file else ([], [])
    return hill_climbing.learn_pattern(good + wanted, bad + (unwanted or []), start)


def remove_pattern(caes: Workspace, id: Id) -> None:
    """Remove a pattern."""
    caes.write(stored_patterns.remove_pattern, id)
    apply_lesson(caes.database, caes.base)


def entities(
    caes: Workspace, type: Text | None = None, limit: Count = 50
) -> list[stored_entities.ListedEntity]:
    """The user's entities, and those that most stored pages mention."""
    return caes.read(stored_entities.list_entities, limit, type)


def add_entity(caes: Workspace, name: Text, type: Text, aliases: Texts | None = None) -> KnownEntity:
    """Name a person, organisation, place, brand or product to look for in the text of every page."""
    entity = caes.write(stored_entities.add_entity, name, type, aliases or [])
    apply_lesson(caes.database, caes.base)
    return entity


def remove_entity(caes: Workspace, name: Text) -> None:
    """Remove an entity of the user's."""
    pages = caes.write(stored_entities.remove_entity, name)
    apply_lesson(caes.database, caes.base, tables.pages.c.id.in_(pages[-MAX_MENTIONS:]))
