"""Corrections of pages' types and topics. They are kept by URL, so they outlive the stored page."""

from collections import Counter, defaultdict

from sqlalchemy import Connection, delete, select
from typing_extensions import TypedDict

from caes_spiders.classify.topic import NO_TOPIC
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.result import PAGE_TYPES
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import upsert
from caes_spiders.store.lessons.topics import all_topics
from caes_spiders.store.pages import HAS_HTML
from caes_spiders.text.urls import page_key

# A label carries over to a template once this many of its pages have it, and this share of the labelled ones.
AGREEING_PAGES, AGREEING_SHARE = 2, 0.75
OF_PAGE = t.labels.c.key == t.pages.c.key


class Correction(TypedDict):
    url: str
    page_id: int | None
    """None where the page is not stored."""
    title: str | None
    page_type: str | None
    topic: str | None


def set_label(connection: Connection, url: str, kind: str, value: str | None) -> None:
    """Correct a page's `page_type` or `topic`. None takes the correction back."""
    connection.execute(delete(t.labels).filter_by(key=page_key(url), kind=kind))
    if value is None:
        return
    choices = PAGE_TYPES if kind == "page_type" else (*all_topics(connection), NO_TOPIC)
    if value not in choices:
        raise CaesError(f"Unknown {kind.replace('_', ' ')} {value!r}: choose from {', '.join(choices)}.")
    label = {"key": page_key(url), "kind": kind, "url": url, "value": value}
    upsert(connection, t.labels, [label | {"made_at": t.now()}])


def list_corrections(connection: Connection) -> list[Correction]:
    """Return each corrected page, the one that was corrected last first."""
    labels = select(t.labels, t.pages.c.id, t.pages.c.title).outerjoin(t.pages, OF_PAGE)
    corrections: dict[str, Correction] = {}
    for row in connection.execute(labels.order_by(t.labels.c.made_at.desc(), t.pages.c.id.desc())):
        blank = Correction(url=row.url, page_id=row.id, title=row.title, page_type=None, topic=None)
        correction = corrections.setdefault(row.key, blank)
        correction["page_type" if row.kind == "page_type" else "topic"] = row.value
    return list(corrections.values())


def page_labels(connection: Connection) -> dict[str, dict[str, str]]:
    """Return the labels of each page by its key, the one that was corrected last at the end."""
    labels: dict[str, dict[str, str]] = defaultdict(dict)
    for row in connection.execute(select(t.labels).order_by(t.labels.c.made_at, t.labels.c.url)):
        labels[page_key(row.url)][row.kind] = row.value
    return dict(labels)


def labels_at(connection: Connection, url: str) -> dict[str, str]:
    return {row.kind: row.value for row in connection.execute(select(t.labels).filter_by(key=page_key(url)))}


def least_certain_pages(connection: Connection, limit: int) -> list[int]:
    """Return the ids of the pages with no corrected type, those that the model doubts most first."""
    labelled = select(t.labels.c.key).where(t.labels.c.kind == "page_type")
    pages = select(t.pages.c.id).where(HAS_HTML, t.pages.c.key.not_in(labelled))
    return list(connection.scalars(pages.order_by(t.pages.c.certainty, t.pages.c.id).limit(limit)))


def template_labels(connection: Connection) -> dict[str, dict[str, str]]:
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    labels = select(t.pages.c.template, t.labels.c.kind, t.labels.c.value).join(t.labels, OF_PAGE)
    for template, kind, value in connection.execute(labels):
        votes[template, kind][value] += 1
    agreed: dict[str, dict[str, str]] = defaultdict(dict)
    for (template, kind), counts in votes.items():
        ((value, count),) = counts.most_common(1)
        if template and count >= max(AGREEING_PAGES, AGREEING_SHARE * counts.total()):
            agreed[template][kind] = value
    return dict(agreed)
