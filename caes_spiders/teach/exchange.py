"""What a user has taught as one JSON file, to keep or to take to another knowledge base."""

from collections.abc import Collection
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from sqlalchemy import Connection, select

from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.profile import Profile
from caes_spiders.schema.taught import TaughtField, checked_name
from caes_spiders.store import tables as t
from caes_spiders.store.database import Database
from caes_spiders.store.entities import add_entity, own_entities
from caes_spiders.store.lessons.fields import add_example, read_examples
from caes_spiders.store.lessons.labels import list_corrections, set_label
from caes_spiders.store.lessons.patterns import add_pattern, list_patterns
from caes_spiders.store.lessons.topics import add_topic, own_topics
from caes_spiders.teach.fields import on_sites
from caes_spiders.teach.reanalysis import apply_lesson
from caes_spiders.text.urls import absolute_url

PARTS = ("fields", "patterns", "corrections", "topics", "entities")


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid")


class PatternLesson(Part):
    name: str
    expression: str
    topic: str | None = None


class CorrectionLesson(Part):
    url: str
    page_type: str | None = None
    topic: str | None = None


class EntityLesson(Part):
    name: str
    type: str
    aliases: list[str] = []


class Lessons(Part):
    caes_lessons: Literal[1] = Field(description="The version of this format.")
    fields: list[TaughtField] = []
    patterns: list[PatternLesson] = []
    corrections: list[CorrectionLesson] = []
    topics: dict[str, list[str]] = {}
    entities: list[EntityLesson] = []


def export_lessons(connection: Connection, parts: Collection[str] = PARTS) -> Lessons:
    """Return those parts of what was taught, with the user's topics that they need."""
    lessons = Lessons(caes_lessons=1)
    if "fields" in parts:
        lessons.fields = read_examples(connection)
    if "patterns" in parts:
        lessons.patterns = [
            PatternLesson(name=one["name"], expression=one["expression"], topic=one["topic"])
            for one in list_patterns(connection)
        ]
    if "corrections" in parts:
        corrections = reversed(list_corrections(connection))
        lessons.corrections = [
            CorrectionLesson(url=one["url"], page_type=one["page_type"], topic=one["topic"])
            for one in corrections
        ]
    if "entities" in parts:
        lessons.entities = [
            EntityLesson(name=one.name, type=one.type, aliases=list(one.aliases))
            for one in own_entities(connection)
        ]
    needed = {one.topic for one in lessons.patterns} | {one.topic for one in lessons.corrections}
    lessons.topics = {
        name: texts for name, texts in own_topics(connection).items() if name in needed or "topics" in parts
    }
    return lessons


def parse_lessons(text: str, source: str) -> Lessons:
    try:
        return Lessons.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise CaesError(
            f"{source} is not as `caes lessons export` writes it: {place and f'{place}: '}{fault['msg']}."
        ) from None


def import_lessons(database: Database, base: Profile, lessons: Lessons) -> dict[str, int]:
    """Add all of it or, where a part is faulty, nothing. Return how many of each part there were."""
    just_corrected = select(t.labels.c.key).where(t.labels.c.made_at >= t.now())
    with database.write() as connection:
        for name, texts in lessons.topics.items():
            add_topic(connection, name, texts)
        for pattern in lessons.patterns:
            add_pattern(
                connection, pattern.topic and plain_value(pattern.topic), pattern.name, pattern.expression
            )
        for correction in lessons.corrections:
            add_correction(connection, correction)
        for entity in lessons.entities:
            add_entity(connection, entity.name, entity.type, entity.aliases)
        for example in lessons.fields:
            add_example(connection, checked_example(example))
    reaches_all = lessons.topics or lessons.patterns or lessons.entities
    sites = [None] if reaches_all else [example.site for example in lessons.fields]
    apply_lesson(database, base, on_sites(sites), t.pages.c.key.in_(just_corrected))
    return {part: len(getattr(lessons, part)) for part in PARTS}


def add_correction(connection: Connection, correction: CorrectionLesson) -> None:
    if not absolute_url(None, url := plain_value(correction.url)):
        raise CaesError(f"A correction needs a page's URL, not {url[:80]!r}.")
    for kind, value in (("page_type", correction.page_type), ("topic", correction.topic)):
        if value:
            set_label(connection, url, kind, value)


def checked_example(example: TaughtField) -> TaughtField:
    """Refuse an example that was edited into one which cannot be read."""
    is_whole = all(
        place.text
        and (
            place.keys
            or (
                place.surroundings.tags and len(place.surroundings.names) > 1 and place.surroundings.positions
            )
        )
        for place in example.places
    )
    if checked_name(example.name) != example.name or not example.places or not is_whole:
        raise CaesError(f"The example of the field {example.name!r} is damaged. Export it again.")
    return example
