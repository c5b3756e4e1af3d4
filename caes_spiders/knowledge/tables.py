"""The knowledge base's tables (thesis 4.4 and 6.2). A change here needs a migration. Times are in UTC."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def stamp(time: datetime | None) -> str | None:
    """Return a stored time in ISO 8601."""
    return time.replace(tzinfo=UTC).isoformat(timespec="seconds") if time else None


def own_id() -> Column[Any]:
    return Column("id", Integer, primary_key=True)


def part_of(table: str, *, key: bool = False) -> Column[Any]:
    """Return a reference to the row that this one is deleted with."""
    return Column(
        f"{table}_id",
        ForeignKey(f"{table}s.id", ondelete="CASCADE"),
        primary_key=key,
        nullable=False,
        index=not key,
    )


def seen_in_run() -> Column[Any]:
    return Column("run_id", ForeignKey("runs.id", ondelete="SET NULL"), index=True)


def texts(*names: str) -> list[Column[Any]]:
    return [Column(name, Text) for name in names]


def text_keys(*names: str) -> list[Column[Any]]:
    return [Column(name, Text, primary_key=True) for name in names]


runs = Table(
    "runs",
    metadata,
    own_id(),
    Column("name", Text, unique=True),
    *texts("query", "status", "failure", "worker"),
    Column("arguments", JSON),
    Column("found", Integer),
    Column("started_at", DateTime),
    Column("seen_at", DateTime),
    sqlite_autoincrement=True,
)
sites = Table("sites", metadata, *text_keys("name"), Column("templates", JSON))
source_lists = Table("source_lists", metadata, *text_keys("site"), *texts("list", "reason"))
pages = Table(
    "pages",
    metadata,
    own_id(),
    Column("key", Text, unique=True, nullable=False),
    Column("site", ForeignKey("sites.name", ondelete="CASCADE"), nullable=False),
    *texts("url", "title", "page_type", "topic", "template"),
    Column("certainty", Float),
    Column("quality", Float),
    Column("first_seen_at", DateTime),
    Column("fetched_at", DateTime, index=True),
    Index("ix_pages_source", "site", "topic", "quality"),
    sqlite_autoincrement=True,
)
properties = Table("properties", metadata, part_of("page", key=True), Column("result", JSON))
page_texts = Table("page_texts", metadata, part_of("page", key=True), *texts("text", "markdown"))
page_sources = Table("page_sources", metadata, part_of("page", key=True), Column("html", LargeBinary))
media = Table("media", metadata, part_of("page"), *texts("kind", "url"))
categories = Table(
    "categories", metadata, part_of("page"), *texts("kind", "name"), Column("probability", Float)
)
extractors = Table("extractors", metadata, *text_keys("name"))
data = Table(
    "data",
    metadata,
    part_of("page"),
    Column("extractor", ForeignKey("extractors.name"), nullable=False),
    *texts("type", "label", "value"),
    Column("extracted_at", DateTime),
)
history = Table(
    "history",
    metadata,
    own_id(),
    part_of("page"),
    *texts("field", "old", "new"),
    Column("changed_at", DateTime),
)
visits = Table(
    "visits",
    metadata,
    part_of("run", key=True),
    part_of("page", key=True),
    Column("rank", Integer),
    Index("ix_visits_page", "page_id"),
)
drops = Table(
    "drops", metadata, part_of("run", key=True), *text_keys("key"), *texts("url", "reason", "detail")
)
offers = Table(
    "offers",
    metadata,
    own_id(),
    part_of("page"),
    seen_in_run(),
    Column("key", Text, index=True),
    *texts(
        "url",
        "name",
        "words",
        "brand",
        "gtin",
        "mpn",
        "price",
        "regular_price",
        "currency",
        "availability",
        "image",
    ),
    Column("listed", Boolean),
    Column("current", Boolean),
    Column("seen_at", DateTime),
)
ratings = Table(
    "ratings", metadata, *text_keys("key", "extractor"), *texts("url", "page_type"), Column("good", Boolean)
)
labels = Table("labels", metadata, part_of("page", key=True), *text_keys("kind"), *texts("value"))
patterns = Table("patterns", metadata, own_id(), *texts("topic", "name", "expression"))
topics = Table("topics", metadata, *text_keys("name"), Column("texts", JSON))
concepts = Table("concepts", metadata, *text_keys("name"), Column("terms", JSON))
