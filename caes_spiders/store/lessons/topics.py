"""The user's own topics."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from caes_spiders.classify.topic import NO_TOPIC, TEXT_LENGTH, keyword_numbers, terms_of
from caes_spiders.schema.errors import CaesError, NotStoredError, about
from caes_spiders.schema.plain import plain_value, typed_words
from caes_spiders.schema.result import TOPICS
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import upsert
from caes_spiders.store.pages import read_page

MAX_NAME_LENGTH = 40


class Removed(NamedTuple):
    """What went with a topic."""

    patterns: int
    corrections: int


def own_topics(connection: Connection) -> dict[str, list[str]]:
    return {row.name: row.texts for row in connection.execute(select(t.topics).order_by(t.topics.c.name))}


def all_topics(connection: Connection) -> list[str]:
    return list(dict.fromkeys([*TOPICS, *own_topics(connection)]))


def topic_texts(connection: Connection) -> dict[str, list[str]]:
    """Return every topic with the user's keywords and example texts for it."""
    return {name: list[str]() for name in TOPICS} | own_topics(connection)


def check_topic(connection: Connection, topic: str | None) -> str | None:
    if topic and topic not in all_topics(connection):
        raise CaesError(f"Unknown topic {topic!r}: choose from {', '.join(all_topics(connection))}.")
    return topic


def topic_name(name: str) -> str:
    """Return "civic_life" for "Civic life"."""
    return "_".join(typed_words(name).lower().replace("-", " ").split())


def add_topic(
    connection: Connection, name: str, keywords: Sequence[str], pages: Sequence[int | str] = ()
) -> str:
    """Add a topic, or more to one, from keywords and stored example pages. Return its name."""
    name = topic_name(name)
    # Many scripts write their vowels as marks, which are no letters.
    is_word = all(unicodedata.category(one)[0] in "LMN" for one in name.replace("_", ""))
    with about("name"):
        if not is_word or not 0 < len(name) <= MAX_NAME_LENGTH or name == NO_TOPIC:
            raise CaesError(
                f"A topic's name has up to {MAX_NAME_LENGTH} letters, digits and spaces, and is not 'none'."
            )
    with about("pages"):
        examples = [read_page(connection, page) for page in pages]
    given = (*keywords, *(f"{item.title or ''} {item.text or ''}" for item in examples))
    texts = [plain_value(text.strip()[:TEXT_LENGTH]) for text in given]
    texts = [text for text in texts if terms_of(text, None) or keyword_numbers([text])]
    with about("keywords"):
        if not texts:
            raise CaesError("A topic needs keywords or example pages.")
    known = own_topics(connection).get(name, [])
    upsert(connection, t.topics, [{"name": name, "texts": list(dict.fromkeys(known + texts))}])
    return name


def remove_topic(connection: Connection, name: str) -> Removed:
    """Remove a topic with its patterns and corrections. A shipped topic loses only the user's keywords."""
    if not connection.execute(delete(t.topics).filter_by(name=name)).rowcount:
        raise NotStoredError(f"You have added no topic {name!r}.")
    if name in TOPICS:
        return Removed(0, 0)
    return Removed(
        patterns=connection.execute(delete(t.patterns).filter_by(topic=name)).rowcount,
        corrections=connection.execute(delete(t.labels).filter_by(kind="topic", value=name)).rowcount,
    )
