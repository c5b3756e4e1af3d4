"""What users teach: ratings of extractors, corrections of categories, topics and patterns."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update

from caes_spiders.analysis.choice import rate_table
from caes_spiders.analysis.topic import NO_TOPIC, TEXT_LENGTH, terms_of
from caes_spiders.errors import CaesError
from caes_spiders.extractors.table import EXTRACTORS
from caes_spiders.knowledge import tables as t
from caes_spiders.knowledge.database import upsert
from caes_spiders.knowledge.pages import read_page
from caes_spiders.knowledge.sources import rank_sources
from caes_spiders.knowledge.storage import apply_labels
from caes_spiders.page.urls import page_key
from caes_spiders.patterns.matching import compile_pattern
from caes_spiders.profile import Profile
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.result import PAGE_TYPES, TOPICS

TOPIC_NAME = re.compile(r"\w{1,40}")
# A label carries over to a template once this many of its pages have it, and this share of the labelled ones.
AGREEING_PAGES, AGREEING_SHARE = 2, 0.75
TRIED_PAGES = 500


def learned_profile(connection: Connection, base: Profile) -> Profile:
    """Return the profile with all that the knowledge base has learned."""
    sources = rank_sources(connection)
    return replace(
        base,
        ratings=rating_counts(connection),
        patterns=[(row["topic"], row["name"], row["expression"]) for row in list_patterns(connection)],
        topics=own_topics(connection),
        template_labels=template_labels(connection),
        white_list=frozenset(source.site for source in sources if source.list == "white"),
        black_list=frozenset(source.site for source in sources if source.list == "black"),
    )


def rate(connection: Connection, page: int | str, extractor: str, good: bool | None) -> None:
    """Rate an extractor's output on a page, in place of an earlier rating. None takes the rating back."""
    item = read_page(connection, page)
    known = dict.fromkeys([*EXTRACTORS, *connection.scalars(select(t.extractors.c.name))])
    if extractor not in known:
        raise CaesError(f"Unknown extractor {extractor!r}: choose from {', '.join(known)}.")
    key = page_key(item.url)
    if good is None:
        connection.execute(
            delete(t.ratings).where(t.ratings.c.key == key, t.ratings.c.extractor == extractor)
        )
    else:
        upsert(
            connection,
            t.ratings,
            [
                {
                    "key": key,
                    "extractor": extractor,
                    "url": item.url,
                    "page_type": item.page_type,
                    "good": good,
                }
            ],
        )


def page_ratings(connection: Connection, url: str) -> dict[str, bool]:
    return {
        row.extractor: row.good
        for row in connection.execute(select(t.ratings).where(t.ratings.c.key == page_key(url)))
    }


def rating_counts(connection: Connection) -> dict[str, dict[str, tuple[int, int]]]:
    """Return good and bad counts by type and extractor. A rating follows its page's corrected type."""
    kind = func.coalesce(t.pages.c.page_type, t.ratings.c.page_type)
    rows = connection.execute(
        select(kind, t.ratings.c.extractor, t.ratings.c.good).outerjoin(
            t.pages, t.pages.c.key == t.ratings.c.key
        )
    )
    counts: dict[str, dict[str, tuple[int, int]]] = defaultdict(dict)
    for page_type, extractor, good in rows:
        goods, bads = counts[page_type].get(extractor, (0, 0))
        counts[page_type][extractor] = goods + good, bads + (not good)
    return dict(counts)


def success_rates(connection: Connection) -> dict[str, dict[str, float]]:
    """Return each page type's smoothed success rate for each extractor, the user's own included."""
    own = [name for name in connection.scalars(select(t.extractors.c.name)) if name not in EXTRACTORS]
    return rate_table([*EXTRACTORS, *own], own, rating_counts(connection))


def set_label(connection: Connection, page: int | str, kind: str, value: str | None) -> None:
    """Correct a page's `page_type` or `topic`. None takes the correction back."""
    item = read_page(connection, page)
    if value is None:
        connection.execute(delete(t.labels).where(t.labels.c.page_id == item.id, t.labels.c.kind == kind))
        connection.execute(update(t.pages).where(t.pages.c.id == item.id).values({kind: getattr(item, kind)}))
        return
    choices = PAGE_TYPES if kind == "page_type" else (*all_topics(connection), NO_TOPIC)
    if value not in choices:
        raise CaesError(f"Unknown {kind.replace('_', ' ')} {value!r}: choose from {', '.join(choices)}.")
    upsert(connection, t.labels, [{"page_id": item.id, "kind": kind, "value": value}])
    apply_labels(connection, [item.id])


def page_labels(connection: Connection) -> dict[int, dict[str, str]]:
    labels: dict[int, dict[str, str]] = defaultdict(dict)
    for row in connection.execute(select(t.labels).order_by(t.labels.c.page_id)):
        labels[row.page_id][row.kind] = row.value
    return dict(labels)


def least_certain_pages(connection: Connection, limit: int) -> list[int]:
    """Return the ids of the pages with no corrected type, those that the model doubts most first."""
    labelled = select(t.labels.c.page_id).where(t.labels.c.kind == "page_type")
    return list(
        connection.scalars(
            select(t.pages.c.id)
            .where(t.pages.c.id.not_in(labelled))
            .order_by(t.pages.c.certainty, t.pages.c.id)
            .limit(limit)
        )
    )


def template_labels(connection: Connection) -> dict[str, dict[str, str]]:
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for template, kind, value in connection.execute(
        select(t.pages.c.template, t.labels.c.kind, t.labels.c.value).join(t.labels)
    ):
        votes[template, kind][value] += 1
    agreed: dict[str, dict[str, str]] = defaultdict(dict)
    for (template, kind), counts in votes.items():
        ((value, count),) = counts.most_common(1)
        if template and count >= max(AGREEING_PAGES, AGREEING_SHARE * counts.total()):
            agreed[template][kind] = value
    return dict(agreed)


def own_topics(connection: Connection) -> dict[str, list[str]]:
    return {row.name: row.texts for row in connection.execute(select(t.topics).order_by(t.topics.c.name))}


def all_topics(connection: Connection) -> list[str]:
    return list(dict.fromkeys([*TOPICS, *own_topics(connection)]))


def check_topic(connection: Connection, topic: str | None) -> str | None:
    if topic and topic not in all_topics(connection):
        raise CaesError(f"Unknown topic {topic!r}: choose from {', '.join(all_topics(connection))}.")
    return topic


def add_topic(
    connection: Connection, name: str, keywords: Sequence[str], pages: Sequence[int | str] = ()
) -> str:
    """Add a topic, or more to one, from keywords and stored example pages. Return its name."""
    name = "_".join(name.lower().replace("-", " ").split())
    if not TOPIC_NAME.fullmatch(name) or name == NO_TOPIC:
        raise CaesError("A topic's name has up to 40 letters, digits and underscores, and is not 'none'.")
    examples = (
        f"{item.title or ''} {item.text or ''}" for item in (read_page(connection, page) for page in pages)
    )
    texts = [
        plain_value(text.strip()[:TEXT_LENGTH])
        for text in (*keywords, *examples)
        if terms_of(text[:TEXT_LENGTH], None)
    ]
    if not texts:
        raise CaesError("A topic needs keywords or example pages.")
    upsert(
        connection,
        t.topics,
        [{"name": name, "texts": list(dict.fromkeys(own_topics(connection).get(name, []) + texts))}],
    )
    return name


def remove_topic(connection: Connection, name: str) -> None:
    if not connection.execute(delete(t.topics).where(t.topics.c.name == name)).rowcount:
        raise CaesError(f"You have added no topic {name!r}.")


def list_patterns(connection: Connection) -> list[dict[str, Any]]:
    return [dict(row) for row in connection.execute(select(t.patterns).order_by(t.patterns.c.id)).mappings()]


def add_pattern(connection: Connection, topic: str | None, name: str, expression: str) -> None:
    compile_pattern(expression)
    check_topic(connection, topic)
    if not name.strip():
        raise CaesError("A pattern needs the name of its attribute.")
    row = plain_value({"topic": topic or None, "name": name.strip(), "expression": expression})
    if not any(row.items() <= known.items() for known in list_patterns(connection)):
        connection.execute(insert(t.patterns), row)


def remove_pattern(connection: Connection, pattern_id: int) -> None:
    if not connection.execute(delete(t.patterns).where(t.patterns.c.id == pattern_id)).rowcount:
        raise CaesError(f"There is no pattern {pattern_id}.")


def try_pattern(connection: Connection, topic: str | None, expression: str) -> list[dict[str, str]]:
    """Return what a pattern finds in the latest stored pages of a topic. Nothing is saved."""
    check_topic(connection, topic)
    compile_pattern(expression)
    latest = (
        select(t.pages.c.url, t.pages.c.title, t.page_texts.c.text)
        .join(t.page_texts)
        .order_by(t.pages.c.id.desc())
    )
    rows = connection.execute(latest.where(*([t.pages.c.topic == topic] if topic else [])).limit(TRIED_PAGES))
    found = (
        (row.url, compile_pattern(expression).first_value(f"{row.title or ''}\n{row.text or ''}"))
        for row in rows
    )
    return [{"url": url, "value": value} for url, value in found if value]
